// At a detach the runtime closes its handle to the debugger's process, and lets the program run. The debugging library
// then closes that handle's number again, from outside. By then the number can belong to something of the program's.
import { type Address, wordIn } from '../memory';
import { libraries, moduleNamed, modulesOf } from './find-runtime';
import { memoryOf } from './memory';
import { importTableOf } from './pe';
import { currentProcess, kernel32, kernel32Exports, resultOf } from './win32';

const wordSize = 8;
const readAndWrite = 4;

const { addressOf } = kernel32Exports;

/** From here on the library's calls of DuplicateHandle fail. It serves no other program after this one. */
export function beforeDetach(): void {
  const library = moduleNamed(modulesOf(process.pid), libraries.debugging);
  const table = library && importTableOf(memoryOf(currentProcess), library.base);
  if (!table) return;
  // It gives 0 for the first argument, which is a process.
  const failing = BigUint64Array.of(BigInt(addressOf('GetThreadId')));
  const original = addressOf('DuplicateHandle');
  for (let offset = 0; offset < table.bytes.length; offset += wordSize) {
    if (wordIn(table.bytes, offset) !== original) continue;
    const slot = (table.start + offset) as Address;
    const protection = resultOf(kernel32.VirtualProtect, slot, wordSize, readAndWrite);
    kernel32.WriteProcessMemory(currentProcess, slot, failing, wordSize, 0);
    if (protection !== undefined) resultOf(kernel32.VirtualProtect, slot, wordSize, protection);
  }
}
