import { openSync, readSync } from 'node:fs';
import { attempt } from '../../errors/failure';
import type { Address } from '../addon';
import type { CorProcess } from '../process';

/** Fills `buffer` from the program's memory as far as it can, and returns how far that was. */
export type ReadMemory = (address: Address, buffer: Buffer) => number;

/** Reads directly where the kernel allows that, and otherwise asks the runtime, which is much slower. */
export function openMemory(pid: number, process: CorProcess): ReadMemory {
  let file: number;
  try {
    file = openSync(`/proc/${pid}/mem`, 'r');
  } catch {
    return (address, buffer) => attempt(() => process.readMemory(address, buffer)) ?? 0;
  }
  return (address, buffer) => {
    try {
      return address > 0 ? readSync(file, buffer, 0, buffer.length, address) : 0;
    } catch {
      return 0;
    }
  };
}
