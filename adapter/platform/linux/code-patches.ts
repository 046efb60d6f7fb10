// The runtime's file stays as it is, as its mapping is private.
import { closeSync, openSync, writeSync } from 'node:fs';
import type { Aids } from '../aids';
import { mendDecoderTables } from '../code-patches/decoder-tables';
import { linuxX64Lookups } from '../code-patches/lookups';
import { applyPatches, type CodePatch, type RuntimeSection } from '../code-patches/patches';
import type { Address } from '../memory';
import { codeOf, constantsOf } from './elf';
import { readerOf } from './memory';

function patch(pid: number, base: Address, find: typeof codeOf, mend: (section: RuntimeSection) => boolean): boolean {
  let file: number | undefined;
  try {
    const memory = (file = openSync(`/proc/${pid}/mem`, 'r+'));
    const read = readerOf(memory);
    const write = (address: number, bytes: Buffer): boolean => writeSync(memory, bytes, 0, bytes.length, address) > 0;
    const section = find(read, base);
    return section !== undefined && mend({ ...section, read, write });
  } catch {
    // The kernel may keep this process from another's memory, or forbid writes to code.
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export const patcherOf =
  (patches: readonly CodePatch[]): Aids['codePatches'] =>
  (pid, runtimeBase) =>
    patch(pid, runtimeBase, codeOf, (code) => applyPatches(code, patches));

export const lookupPatch: Aids['lookupPatch'] = (pid, runtimeBase, lockHolder) =>
  patch(pid, runtimeBase, codeOf, (code) => applyPatches(code, linuxX64Lookups, { lockHolder }));

export const decoderTables: Aids['decoderTables'] = (pid, runtimeBase) =>
  patch(pid, runtimeBase, constantsOf, mendDecoderTables);
