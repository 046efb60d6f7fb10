import { closeSync, openSync, writeSync } from 'node:fs';
import type { Aids } from '../aids';
import { applyPatches, type CodePatch } from '../code-patches/patches';
import { codeOf } from './elf';
import { readerOf } from './memory';

/** The runtime's file stays as it is, as its mapping is private. */
export const patcherOf =
  (patches: readonly CodePatch[]): Aids['codePatches'] =>
  (pid, runtimeBase) => {
    let file: number | undefined;
    try {
      const memory = (file = openSync(`/proc/${pid}/mem`, 'r+'));
      const read = readerOf(memory);
      const write = (address: number, bytes: Buffer): boolean => writeSync(memory, bytes, 0, bytes.length, address) > 0;
      const code = codeOf(read, runtimeBase);
      return code !== undefined && applyPatches({ ...code, read, write }, patches);
    } catch {
      // The kernel may keep this process from another's memory, or forbid writes to code.
      return false;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  };
