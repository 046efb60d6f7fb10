// The debugging library reads the program through an object of the runtime's data access library, and keeps it to itself.
// That object also has the documented interfaces which SOS uses, and they answer what ICorDebug cannot.
import { Com } from '../com';
import type { CorProcess } from '../process';
import { dataAccessLibrary } from './find-runtime';
import { readOwnMemory } from './process-memory';
import { memoryMapOf } from './processes';

const wordSize = 8;
/** More than the library's object for a process takes. */
const searched = 8192;

const wordAt = (address: number): number => Number(readOwnMemory(address, wordSize).readBigInt64LE());

export function dataAccessOf(debugged: CorProcess, id: Uint8Array): Com | undefined {
  const found = debugged.profile.assumes('dataAccess') ? search(debugged, id) : undefined;
  if (!found) debugged.profile.refute('dataAccess');
  return found;
}

/** It is the one object that `debugged` points to whose vtable is that library's. */
function search(debugged: CorProcess, id: Uint8Array): Com | undefined {
  const ranges = memoryMapOf(process.pid)
    .split('\n')
    .filter((line) => line.includes(`/${dataAccessLibrary}`))
    .map((line) => line.split(/[- ]/, 2).map((digits) => parseInt(digits, 16)));
  for (let offset = 0; offset < searched; offset += wordSize) {
    const object = wordAt(debugged.identity + offset);
    const vtable = wordAt(object);
    if (!ranges.some(([start = 0, end = 0]) => start <= vtable && vtable < end)) continue;
    // The pointer is to a base inside the object. Two words before a vtable lies the distance to the object's start.
    const toStart = wordAt(vtable - 2 * wordSize);
    if (toStart < 0) return new Com(object + toStart).tryAs(id);
  }
  return undefined;
}
