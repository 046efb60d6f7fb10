// Output is in the program's pipes, or in the launcher, or in its channel. The launcher counts a frame before it reads
// the bytes for it. So if the pipes are empty, and after that its count is the adapter's, there is none in any of these.
import { constants, openSync, readSync } from 'node:fs';
import type { OutputGauge } from '../launcher';
import { libc } from './own-process';

const readable = 1;
/** In a `pollfd`, as 16-bit words. */
const Poll = { size: 4, found: 3 };

export function readGauge({ launcherPid, descriptors, passedOn }: OutputGauge): (() => boolean) | undefined {
  let counter: number | undefined;
  let pipes: number[];
  try {
    const flags = constants.O_RDONLY | constants.O_NONBLOCK;
    [counter, ...pipes] = descriptors.map((number) => openSync(`/proc/${launcherPid}/fd/${number}`, flags));
  } catch {
    return undefined;
  }
  if (counter === undefined) return undefined;
  const watched = new Uint16Array(Int32Array.from(pipes.flatMap((pipe) => [pipe, readable])).buffer);
  const hasBytes = (_: number, index: number): boolean =>
    ((watched[index * Poll.size + Poll.found] ?? 0) & readable) !== 0;
  const count = new Int32Array(1);
  return () =>
    libc.call('poll', watched, pipes.length, 0) >= 0 &&
    !pipes.some(hasBytes) &&
    readSync(counter, count, 0, count.byteLength, 0) === count.byteLength &&
    count[0] === Atomics.load(passedOn, 0);
}
