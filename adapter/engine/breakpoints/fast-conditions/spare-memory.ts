import { outsideOnly } from '../../../errors/breakpoints';
import type { CodeAccess, Extent } from '../../../platform/hit-filter';
import { bytesAt } from '../../../platform/memory';
import type { Address } from '../../../target/memory';

/** That of a cache line, so that a filter's counters share none with what the runtime writes. */
const alignment = 64;

/** The places in `spare` at which there is room, the tightest first. */
export function roomFor(size: number, spare: Extent[], taken: Extent[]): Address[] {
  const starts = [...spare.map(({ start }) => start), ...taken.map(({ start, size }) => start + size)];
  const sizeAround = (at: number): number =>
    spare.find((each) => each.start <= at && at + size <= each.start + each.size)?.size ?? 0;
  return starts
    .map((start) => (Math.ceil(start / alignment) * alignment) as Address)
    .filter((at) => sizeAround(at) > 0 && !taken.some((each) => each.start < at + size && at < each.start + each.size))
    .sort((one, other) => sizeAround(one) - sizeAround(other));
}

export const noRoom = (): Error => outsideOnly('the program has no room for it');

/** It is tried at once, with `first`, as some systems let no process change another's code. */
export function writerAt(access: CodeAccess, address: Address, first: Buffer): (bytes: Buffer) => void {
  const refusal = outsideOnly("the system lets no debugger change the program's code");
  const write = access.writerAt(address);
  try {
    write?.(first);
  } catch {
    throw refusal;
  }
  if (!write || !bytesAt(access.read, address, first.length).equals(first)) throw refusal;
  return write;
}
