import { type CodeAccess, type Extent, FilterCell } from '../../../platform/hit-filter';
import { bytesAt } from '../../../platform/memory';
import type { Address } from '../../../target/memory';
import { noRoom, roomFor, writerAt } from './spare-memory';

const mostAllowance = 2n ** 62n;

/** The cell in the program that all filters of one breakpoint count in. */
export class Counters {
  readonly cell: Extent;
  private readonly write: (bytes: Buffer) => void;
  private allowance = 0n;

  constructor(
    private readonly access: CodeAccess,
    near: Address,
    taken: Extent[],
  ) {
    const [start] = roomFor(FilterCell.size, access.spareNear(near).data, taken);
    if (start === undefined) throw noRoom();
    this.cell = { start, size: FilterCell.size };
    this.write = writerAt(access, start, Buffer.alloc(FilterCell.size));
  }

  /** `allowance` hits for which the test holds will pass as well. */
  open(allowance: number): void {
    this.allowance = allowance < mostAllowance ? BigInt(allowance) : mostAllowance;
    const bytes = Buffer.alloc(FilterCell.size);
    bytes.writeBigInt64LE(this.allowance, FilterCell.allowance);
    this.write(bytes);
  }

  /** From now on no hit passes. The program may be running. */
  close(): void {
    this.write(Buffer.of(1));
  }

  /** How many hits have passed since it was opened, up to a limit, and for exactly how many of them the test held. */
  read(): { passes: number; held: number } {
    const bytes = bytesAt(this.access.read, this.cell.start, FilterCell.size);
    const left = bytes.readBigInt64LE(FilterCell.allowance);
    return { passes: bytes.readUInt32LE(FilterCell.passes), held: Number(this.allowance - (left < 0 ? 0n : left)) };
  }
}
