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
  return (address, buffer) => readFrom(file, address, buffer);
}

function readFrom(file: number, address: number, buffer: Buffer): number {
  try {
    return address > 0 ? readSync(file, buffer, 0, buffer.length, address) : 0;
  } catch {
    return 0;
  }
}

let ownFile: number | undefined;

/** Of the debugger's own process, where the runtime's library keeps its objects. Zeros where there is no memory. */
export function readOwnMemory(address: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  readFrom((ownFile ??= openSync('/proc/self/mem', 'r')), address, bytes);
  return bytes;
}
