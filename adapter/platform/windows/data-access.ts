import { wordIn } from '../memory';
import { libraries, moduleNamed, modulesOf } from './find-runtime';
import { allocationBaseOf, probeOwnMemory } from './memory';
import { currentProcess } from './win32';

const wordSize = 8;
/** More than the debugging library's object for a process takes, and than the one that is looked for. */
const searched = 16_384;
/** That object starts with a vtable for each of its COM interfaces, which are more than this. */
const leastInterfaces = 8;

/**
 * `corProcess` points to a base class inside the object. The library has no RTTI to tell the distance to the object's
 * start, so that is known by its row of vtables.
 */
export function findDataAccess(corProcess: number): number | undefined {
  const library = moduleNamed(modulesOf(process.pid), libraries.dataAccess)?.base;
  const wordAt = (address: number): number => wordIn(probeOwnMemory(address, wordSize));
  const hasVtable = (address: number): boolean => allocationBaseOf(currentProcess, wordAt(address)) === library;
  for (let offset = 0; offset < searched; offset += wordSize) {
    const inner = wordAt(corProcess + offset);
    if (inner === 0 || !hasVtable(inner)) continue;
    for (let start = inner, inRow = 0; start > inner - searched; start -= wordSize) {
      if (hasVtable(start)) inRow++;
      else if (inRow >= leastInterfaces) return start + wordSize;
      else inRow = 0;
    }
  }
  return undefined;
}
