import { openSync, readSync } from 'node:fs';
import type { ReadMemory } from '../memory';

/** Nothing where the kernel keeps this process from that one's memory. */
export function openMemory(pid: number): ReadMemory | undefined {
  try {
    return readerOf(openSync(`/proc/${pid}/mem`, 'r'));
  } catch {
    return undefined;
  }
}

export function readerOf(file: number): ReadMemory {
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

export function probeOwnMemory(address: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  readFrom((ownFile ??= openSync('/proc/self/mem', 'r')), address, bytes);
  return bytes;
}
