import { damagedMetadata } from '../errors/metadata';
import { ByteReader, formatGuid } from './byte-reader';

const rootSignature = Buffer.from('BSJB');
const guidSize = 16;
const noBytes = Buffer.alloc(0);

export function startsWithMetadataRoot(bytes: Buffer): boolean {
  return rootSignature.equals(bytes.subarray(0, rootSignature.length));
}

/** The streams under a metadata root (ECMA-335 II.24.2), which assemblies and Portable PDBs share, and their heaps. */
export class Streams {
  private readonly streams = new Map<string, { offset: number; bytes: Buffer }>();
  private readonly strings: Buffer;
  private readonly blobs: Buffer;

  constructor(root: Buffer) {
    if (!startsWithMetadataRoot(root)) throw damagedMetadata('the metadata has no signature');
    const reader = new ByteReader(root, 12);
    const versionLength = reader.u32();
    for (let count = reader.skip(versionLength + 2).u16(); count > 0; count--) {
      const offset = reader.u32();
      const bytes = new ByteReader(root, offset).bytes(reader.u32());
      this.streams.set(reader.terminatedString(), { offset, bytes });
      reader.skip(-reader.position & 3);
    }
    this.strings = this.heap('#Strings');
    this.blobs = this.heap('#Blob');
  }

  /** Whether they are those of an edit, in which every reference to a row or into a heap is wide. */
  get isDelta(): boolean {
    return this.streams.has('#JTD');
  }

  named(name: string): { offset: number; bytes: Buffer } | undefined {
    return this.streams.get(name);
  }

  string(offset: number): string {
    return offset === 0 ? '' : new ByteReader(this.strings, offset).terminatedString();
  }

  /** Every offset that gives this string. A compiler lets a string share the end of a longer one. */
  offsetsOf(text: string): Set<number> {
    const wanted = Buffer.from(`${text}\0`);
    const offsets = new Set<number>();
    for (let at = -1; (at = this.strings.indexOf(wanted, at + 1)) >= 0;) offsets.add(at);
    return offsets;
  }

  blob(offset: number): Buffer {
    return offset === 0 ? noBytes : sizedBytes(this.blobs, offset);
  }

  userString(offset: number): string {
    // The odd last byte is a flag, and the decoder leaves it out.
    return sizedBytes(this.heap('#US'), offset).toString('utf16le');
  }

  guid(index: number): string {
    if (index === 0) return formatGuid(Buffer.alloc(guidSize));
    return formatGuid(new ByteReader(this.heap('#GUID'), (index - 1) * guidSize).bytes(guidSize));
  }

  private heap(name: string): Buffer {
    return this.named(name)?.bytes ?? noBytes;
  }
}

function sizedBytes(heap: Buffer, offset: number): Buffer {
  const reader = new ByteReader(heap, offset);
  return reader.bytes(reader.compressed());
}
