import { openSync, readSync, closeSync } from 'node:fs';
import type { ByteSource } from '../metadata/pe-image';

/** A file read in parts. It stays open, so a rebuild that replaces the file does not change what is read. */
export class FileSource implements ByteSource, Disposable {
  private descriptor: number | undefined;

  constructor(file: string) {
    this.descriptor = openSync(file, 'r');
  }

  read(offset: number, length: number): Buffer {
    if (this.descriptor === undefined) return Buffer.alloc(0);
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, offset));
  }

  [Symbol.dispose](): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
