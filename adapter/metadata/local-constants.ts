import { ByteReader } from './byte-reader';
import { readPrimitiveConstant, type Constant } from './constants';
import { ElementType, primitiveOf, readElementType, type TypeSignature } from './signatures';

export interface LocalConstant {
  name: string;
  /** Unlike in an assembly's signatures, a named type's token may be a TypeSpec, which then holds the type arguments. */
  type: TypeSignature;
  /** A decimal's bytes are as System.Decimal lies in memory. */
  value: Constant | { type: 'decimal'; bytes: Buffer } | { type: 'other' };
}

const nullString = 0xff;

/** A PDB cannot name the type behind a token, but only a decimal has a value of this size. */
const storedDecimalSize = 13;

export function decodeLocalConstant(name: string, signature: Buffer): LocalConstant {
  const reader = new ByteReader(signature);
  const code = readElementType(reader);
  if (code === ElementType.class || code === ElementType.valueType) {
    const isValueType = code === ElementType.valueType;
    const type = readNamedType(reader, isValueType);
    if (!isValueType && reader.atEnd) return { name, type, value: { type: 'null' } };
    return { name, type, value: reader.remaining === storedDecimalSize ? readDecimal(reader) : { type: 'other' } };
  }
  const primitive = primitiveOf(code);
  if (primitive === 'object' || (primitive === 'string' && reader.remaining === 1 && reader.peek() === nullString)) {
    return { name, type: { kind: 'primitive', name: primitive }, value: { type: 'null' } };
  }
  const value = readPrimitiveConstant(reader, code);
  // An enum is written as its number, followed by its type.
  return { name, type: reader.atEnd ? { kind: 'primitive', name: value.type } : readNamedType(reader, true), value };
}

function readNamedType(reader: ByteReader, isValueType: boolean): TypeSignature {
  return { kind: 'named', token: reader.typeToken(), isValueType, args: [] };
}

/** Stored as sign and scale in one byte, the low 64 bits, the high 32. In memory: flags, the high 32, the low 64. */
function readDecimal(reader: ByteReader): LocalConstant['value'] {
  const signAndScale = reader.u8();
  const flags = Buffer.from([0, 0, signAndScale & 0x7f, signAndScale & 0x80]);
  const low = reader.bytes(8);
  return { type: 'decimal', bytes: Buffer.concat([flags, reader.bytes(4), low]) };
}
