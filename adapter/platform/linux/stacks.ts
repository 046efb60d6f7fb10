import type { Address } from '../memory';
import { memoryMapOf, stackLimitOf } from './procfs';

/** Taken for the main thread's stack where the system sets it no limit. */
const unlimitedStack = 64 * 2 ** 20;

export function stackFloor(pid: number, address: Address): Address | undefined {
  for (const [line, from = '', to = ''] of memoryMapOf(pid).matchAll(/^(\w+)-(\w+) .*/gm)) {
    const [start, end] = [parseInt(from, 16), parseInt(to, 16)];
    // The main thread's mapping grows on demand. Any other's is whole from the start, above a guard page.
    if (start <= address && address < end) {
      return (line.endsWith('[stack]') ? end - (stackLimitOf(pid) ?? unlimitedStack) : start) as Address;
    }
  }
  return undefined;
}
