// Linux cannot allocate in another process. But a library's segments are mapped by whole pages, and nothing uses the
// rest of those, so the runtime's own libraries have some thousand bytes to spare.
import { closeSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import type { CodeAccess } from '../hit-filter';
import type { Address } from '../memory';
import { spareOf } from './elf';
import { openMemory } from './memory';
import { descriptorOf, memoryMapOf } from './procfs';

interface Mapping {
  start: Address;
  end: number;
  isShared: boolean;
  offset: number;
  file: string;
}

/** Those that are never unloaded, beside the runtime itself. */
const libraries = ['libclrjit.so', 'libSystem.Native.so', 'libhostpolicy.so'];
/** The runtime keeps the JIT's code within a jump of its own. A library much further off is of no use. */
const nearby = 2 ** 26;

function mappingsOf(pid: number): Mapping[] {
  return [...memoryMapOf(pid).matchAll(/^(\w+)-(\w+) ...(.) (\w+) \S+ \d+ *(.*)$/gm)].map((parts) => {
    const [, start = '', end = '', sharing, offset = '', file = ''] = parts;
    const hex = (digits: string): Address => Number.parseInt(digits, 16) as Address;
    return { start: hex(start), end: hex(end), isShared: sharing === 's', offset: hex(offset), file };
  });
}

function writeTo(file: string, position: number, bytes: Buffer): void {
  const descriptor = openSync(file, 'r+');
  try {
    writeSync(descriptor, bytes, 0, bytes.length, position);
  } finally {
    closeSync(descriptor);
  }
}

export function openCodeAccess(pid: number, runtimeBase: Address): CodeAccess | undefined {
  const read = openMemory(pid);
  if (!read) return undefined;
  const isUsable = ({ start, offset, file }: Mapping): boolean =>
    start === runtimeBase ||
    (offset === 0 && libraries.includes(path.basename(file)) && Math.abs(start - runtimeBase) < nearby);
  const spares = mappingsOf(pid)
    .filter(isUsable)
    .map(({ start }) => spareOf(read, start));
  const spare = { code: spares.flatMap(({ code }) => code), data: spares.flatMap(({ data }) => data) };
  const isSpare = (address: Address): boolean =>
    [...spare.code, ...spare.data].some(({ start, size }) => start <= address && address < start + size);

  return {
    mayForgeCalls: true,
    read,
    spareNear: () => spare,
    writerAt(address) {
      // The JIT's code is a read-only view of a file in memory, and the kernel writes through no such view.
      const mappings = isSpare(address) ? [] : mappingsOf(pid);
      const view = mappings.find(({ start, end, isShared }) => isShared && start <= address && address < end);
      const file = view ? descriptorOf(pid, view.file) : `/proc/${pid}/mem`;
      const position = view ? view.offset + address - view.start : address;
      return file === undefined ? undefined : (bytes) => writeTo(file, position, bytes);
    },
  };
}
