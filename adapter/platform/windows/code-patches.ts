// Windows gives the program its own copy of a page that is written to, so the runtime's file stays as it is.
import type { Aids } from '../aids';
import { mendDecoderTables } from '../code-patches/decoder-tables';
import { windowsX64Lookups } from '../code-patches/lookups';
import { applyPatches, type RuntimeSection } from '../code-patches/patches';
import { windowsX64Patches } from '../code-patches/windows-x64';
import type { Address } from '../memory';
import { overwrite } from './code-access';
import { memoryOf } from './memory';
import { extentsOf } from './pe';
import { Access, withProcess } from './win32';

const patch = (pid: number, base: Address, name: string, mend: (section: RuntimeSection) => boolean): boolean =>
  withProcess(pid, Access.write, (process) => {
    const read = memoryOf(process);
    const write = (address: Address, bytes: Buffer): boolean => overwrite(process, address, bytes);
    const [section] = extentsOf(name, read, base);
    return section !== undefined && mend({ ...section, read, write });
  }) ?? false;

export const codePatches: Aids['codePatches'] = (pid, runtimeBase) =>
  patch(pid, runtimeBase, '.text', (code) => applyPatches(code, windowsX64Patches));

export const lookupPatch: Aids['lookupPatch'] = (pid, runtimeBase, lockHolder) =>
  patch(pid, runtimeBase, '.text', (code) => applyPatches(code, windowsX64Lookups, { lockHolder }));

export const decoderTables: Aids['decoderTables'] = (pid, runtimeBase) =>
  patch(pid, runtimeBase, '.rdata', mendDecoderTables);
