import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { ElementType, primitiveOf, type PrimitiveName } from './signatures';
import type { Tables } from './tables';
import type { Token } from './tokens';

/** The bytes are little-endian, and UTF-16 for a string. */
export type Constant = { type: PrimitiveName; bytes: Buffer } | { type: 'null' };

const sizes: Partial<Record<PrimitiveName, number>> = {
  bool: 1,
  char: 2,
  sbyte: 1,
  byte: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  long: 8,
  ulong: 8,
  float: 4,
  double: 8,
};

/** The value of a literal field, or the default of a parameter. */
export function constantOf({ Constant: constants }: Tables, owner: Token): Constant | undefined {
  const [row] = constants.referringTo('parent', owner);
  if (row === undefined) return undefined;
  // The high byte of the cell is padding.
  const elementType = constants.number(row, 'type') & 0xff;
  if (elementType === ElementType.class) return { type: 'null' };
  return readPrimitiveConstant(new ByteReader(constants.blob(row, 'value')), elementType);
}

/** A string takes all the bytes that are left. */
export function readPrimitiveConstant(reader: ByteReader, elementType: number): Constant & { type: PrimitiveName } {
  const type = primitiveOf(elementType);
  const size = type === 'string' ? reader.remaining : type && sizes[type];
  if (type === undefined || size === undefined) throw damagedMetadata('a constant is of a type that has no constants');
  return { type, bytes: reader.bytes(size) };
}
