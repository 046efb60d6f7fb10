import { openSync, readSync } from 'node:fs';
import type { ReadMemory } from '../memory';

/** Nothing where the kernel keeps this process from that one's memory. */
export function openMemory(pid: number): ReadMemory | undefined {
  try {
    const file = openSync(`/proc/${pid}/mem`, 'r');
    return (address, buffer) => readFrom(file, address, buffer);
  } catch {
    return undefined;
  }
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
