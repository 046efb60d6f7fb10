import { damagedMetadata } from '../errors/metadata';
import { maxRow, Table, tokenOf, type Token } from './tokens';

const typeTables = [Table.TypeDef, Table.TypeRef, Table.TypeSpec];

/** A cursor over untrusted little-endian bytes: a read past the end is a `Failure`. */
export class ByteReader {
  constructor(
    private readonly source: Buffer,
    public position = 0,
  ) {}

  get remaining(): number {
    return this.source.length - this.position;
  }

  get atEnd(): boolean {
    return this.remaining <= 0;
  }

  skip(length: number): this {
    this.advance(length);
    return this;
  }

  peek(): number {
    return this.source[this.position] ?? this.u8();
  }

  u8(): number {
    return this.source.readUInt8(this.advance(1));
  }

  i8(): number {
    return this.source.readInt8(this.advance(1));
  }

  u16(): number {
    return this.source.readUInt16LE(this.advance(2));
  }

  i16(): number {
    return this.source.readInt16LE(this.advance(2));
  }

  u32(): number {
    return this.source.readUInt32LE(this.advance(4));
  }

  i32(): number {
    return this.source.readInt32LE(this.advance(4));
  }

  u64(): bigint {
    return this.source.readBigUInt64LE(this.advance(8));
  }

  i64(): bigint {
    return this.source.readBigInt64LE(this.advance(8));
  }

  f32(): number {
    return this.source.readFloatLE(this.advance(4));
  }

  f64(): number {
    return this.source.readDoubleLE(this.advance(8));
  }

  bytes(length: number): Buffer {
    return this.source.subarray(this.advance(length), this.position);
  }

  rest(): Buffer {
    return this.bytes(this.remaining);
  }

  /** UTF-8 up to a zero byte, which is consumed. */
  terminatedString(): string {
    const end = this.source.indexOf(0, this.position);
    if (end < 0) throw damagedMetadata('a name has no end');
    return this.source.toString('utf8', this.advance(end + 1 - this.position), end);
  }

  /** ECMA-335 II.23.2: 7, 14 or 29 bits, high byte first, with the width in the leading bits. */
  compressed(): number {
    const first = this.u8();
    if (first < 0x80) return first;
    if (first < 0xc0) return ((first & 0x3f) << 8) | this.u8();
    if (first < 0xe0) return ((first & 0x1f) << 24) | this.source.readUIntBE(this.advance(3), 3);
    throw damagedMetadata('a compressed number is malformed');
  }

  /** The sign is rotated into the lowest bit, so its weight depends on the width. */
  compressedSigned(): number {
    const start = this.position;
    const rotated = this.compressed();
    const width = this.position - start;
    const signWeight = width === 1 ? 0x40 : width === 2 ? 0x2000 : 0x10000000;
    return (rotated >> 1) - (rotated & 1) * signWeight;
  }

  /** A TypeDef, TypeRef or TypeSpec, as signatures write it. */
  typeToken(): Token {
    const coded = this.compressed();
    const table = typeTables[coded & 3];
    if (table === undefined || coded >> 2 > maxRow) throw damagedMetadata('a signature names no type');
    return tokenOf(table, coded >> 2);
  }

  /** `count` items of a byte or more each, so that a false count fails before it takes any memory. */
  repeat<Item>(count: number, read: () => Item): Item[] {
    if (count > this.remaining) throw damagedMetadata('a list is longer than the data that holds it');
    const items: Item[] = [];
    while (items.length < count) items.push(read());
    return items;
  }

  /** Items up to the end of the bytes. `read` must consume some. */
  untilEnd<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.atEnd) items.push(read());
    return items;
  }

  private advance(length: number): number {
    if (length < 0 || length > this.remaining) throw damagedMetadata('a record runs past the end of its data');
    this.position += length;
    return this.position - length;
  }
}

/** The text form of a GUID, in lower case. Its first three groups are stored low byte first. */
export function formatGuid(bytes: Buffer): string {
  const reader = new ByteReader(bytes);
  const reversed = [4, 2, 2].map((length) => Buffer.from(reader.bytes(length)).reverse());
  return [...reversed, reader.bytes(2), reader.bytes(6)].map((group) => group.toString('hex')).join('-');
}
