import { libraries } from './libraries';
import { probeOwnMemory } from './memory';
import { memoryMapOf } from './procfs';

const wordSize = 8;
/** More than the debugging library's object for a process takes. */
const searched = 8192;
/** A probe that fails costs an exception, so plain numbers are passed over. */
const lowestPointer = 2 ** 16;

const wordAt = (address: number): number => Number(probeOwnMemory(address, wordSize).readBigInt64LE());

/** It is the one object that `corProcess` points to whose vtable lies in the data access library. */
export function findDataAccess(corProcess: number): number | undefined {
  const ranges = memoryMapOf(process.pid)
    .split('\n')
    .filter((line) => line.includes(`/${libraries.dataAccess}`))
    .map((line) => line.split(/[- ]/, 2).map((digits) => parseInt(digits, 16)));
  const members = probeOwnMemory(corProcess, searched);
  for (let offset = 0; offset < searched; offset += wordSize) {
    const object = Number(members.readBigInt64LE(offset));
    if (object < lowestPointer || object % wordSize !== 0 || !Number.isSafeInteger(object)) continue;
    const vtable = wordAt(object);
    if (!ranges.some(([start = 0, end = 0]) => start <= vtable && vtable < end)) continue;
    // The pointer is to a base class inside the object. In the Itanium ABI, the distance to the object's start lies two
    // words before a vtable.
    const toStart = wordAt(vtable - 2 * wordSize);
    if (toStart < 0) return object + toStart;
  }
  return undefined;
}
