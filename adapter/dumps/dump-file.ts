import { dumpCutShort, dumpDamaged } from '../errors/dumps';
import type { Failure } from '../errors/failure';
import type { ByteSource } from '../metadata/pe-image';

/** More than the headers and notes of any real dump take. */
const largestTable = 2 ** 27;

/** The bytes of a dump, with checked reads for its headers. */
export class DumpFile {
  /** The size that its headers imply. */
  wholeSize = 0;

  constructor(
    readonly path: string,
    readonly source: ByteSource,
    readonly size: number,
  ) {}

  get isCutShort(): boolean {
    return this.size < this.wholeSize;
  }

  /** Notes that the headers place something here. */
  expect(offset: number, length: number): void {
    if (!Number.isSafeInteger(offset + length)) throw this.damaged('a part of it has an impossible size');
    this.wholeSize = Math.max(this.wholeSize, offset + length);
  }

  /** Exactly these bytes, or a failure. */
  table(offset: number, length: number): Buffer {
    if (length > largestTable) throw this.damaged('a table in it has an impossible size');
    this.expect(offset, length);
    if (offset + length > this.size) throw this.cutShort();
    return this.source.read(offset, length);
  }

  cutShort(): Failure {
    return dumpCutShort(this.path, this.size, this.wholeSize);
  }

  damaged(what: string): Failure {
    return dumpDamaged(this.path, what);
  }
}
