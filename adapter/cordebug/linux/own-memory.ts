import { addon } from '../addon';

let memcpy: number | undefined;

/** A copy of bytes that a native library of this process has handed out a pointer to. */
export function copyOwnMemory(pointer: number, size: number): Buffer {
  memcpy ??= addon().findExport(addon().openLibrary('libc.so.6'), 'memcpy');
  const bytes = Buffer.alloc(size);
  addon().callFunction(memcpy, bytes, pointer, size);
  return bytes;
}
