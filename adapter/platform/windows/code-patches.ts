import type { Aids } from '../aids';
import { applyPatches } from '../code-patches/patches';
import { windowsX64Patches } from '../code-patches/windows-x64';
import { memoryOf } from './memory';
import { extentsOf } from './pe';
import { Access, kernel32, withProcess } from './win32';

/** Windows gives the program its own copy of a page of code that is written to, so the runtime's file stays as it is. */
export const codePatches: Aids['codePatches'] = (pid, runtimeBase) =>
  withProcess(pid, Access.write, (process) => {
    const read = memoryOf(process);
    const write = (address: number, bytes: Buffer): boolean =>
      kernel32.WriteProcessMemory(process, address, bytes, bytes.length, 0) !== 0;
    const [code] = extentsOf('.text', read, runtimeBase);
    return code !== undefined && applyPatches({ ...code, read, write }, windowsX64Patches);
  }) ?? false;
