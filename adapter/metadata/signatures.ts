// Signatures, as ECMA-335 II.23.2 encodes them. Custom modifiers and `pinned` change nothing that a debugger shows or
// reads, and are left out.

import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import type { Token } from './tokens';

const primitiveCodes = {
  void: 0x01,
  bool: 0x02,
  char: 0x03,
  sbyte: 0x04,
  byte: 0x05,
  short: 0x06,
  ushort: 0x07,
  int: 0x08,
  uint: 0x09,
  long: 0x0a,
  ulong: 0x0b,
  float: 0x0c,
  double: 0x0d,
  string: 0x0e,
  typedref: 0x16,
  nint: 0x18,
  nuint: 0x19,
  object: 0x1c,
} as const;

export type PrimitiveName = keyof typeof primitiveCodes;

export type TypeSignature =
  | { kind: 'primitive'; name: PrimitiveName }
  | { kind: 'named'; token: Token; isValueType: boolean; args: readonly TypeSignature[] }
  | { kind: 'array'; element: TypeSignature; rank: number; isVector: boolean }
  | { kind: 'pointer'; target: TypeSignature }
  | { kind: 'byref'; target: TypeSignature }
  | { kind: 'typeParameter'; index: number }
  | { kind: 'methodParameter'; index: number }
  /** A `convention` of 0 is the managed one. */
  | { kind: 'functionPointer'; convention: number; signature: MethodSignature };

export interface MethodSignature {
  hasThis: boolean;
  genericArity: number;
  returnType: TypeSignature;
  parameters: readonly TypeSignature[];
}

export type MemberSignature = { kind: 'field'; type: TypeSignature } | { kind: 'method'; method: MethodSignature };

export const ElementType = {
  pointer: 0x0f,
  byref: 0x10,
  valueType: 0x11,
  class: 0x12,
  typeParameter: 0x13,
  array: 0x14,
  genericInstance: 0x15,
  functionPointer: 0x1b,
  vector: 0x1d,
  methodParameter: 0x1e,
  requiredModifier: 0x1f,
  optionalModifier: 0x20,
  sentinel: 0x41,
  pinned: 0x45,
} as const;

const Header = {
  field: 0x06,
  locals: 0x07,
  instantiation: 0x0a,
  kindMask: 0x0f,
  generic: 0x10,
  hasThis: 0x20,
} as const;

const maxDepth = 200;
const maxRank = 32;

const primitiveNames = new Map<number, PrimitiveName>(
  Object.entries(primitiveCodes).map(([name, code]) => [code, name as PrimitiveName]),
);

export function primitiveOf(elementType: number): PrimitiveName | undefined {
  return primitiveNames.get(elementType);
}

export function decodeTypeSignature(blob: Buffer): TypeSignature {
  return readType(new ByteReader(blob), 0);
}

export function decodeFieldSignature(blob: Buffer): TypeSignature {
  return readType(afterHeader(blob, Header.field), 0);
}

/** A property's signature has the same form. */
export function decodeMethodSignature(blob: Buffer): MethodSignature {
  return readMethod(new ByteReader(blob), 0);
}

export function decodeMemberSignature(blob: Buffer): MemberSignature {
  return (new ByteReader(blob).u8() & Header.kindMask) === Header.field
    ? { kind: 'field', type: decodeFieldSignature(blob) }
    : { kind: 'method', method: decodeMethodSignature(blob) };
}

export function decodeLocalsSignature(blob: Buffer): TypeSignature[] {
  return readTypes(afterHeader(blob, Header.locals), 0);
}

export function decodeInstantiation(blob: Buffer): TypeSignature[] {
  return readTypes(afterHeader(blob, Header.instantiation), 0);
}

/** The next element type that is neither a modifier nor a marker. */
export function readElementType(reader: ByteReader): number {
  for (;;) {
    const code = reader.u8();
    if (code === ElementType.requiredModifier || code === ElementType.optionalModifier) reader.typeToken();
    else if (code !== ElementType.pinned && code !== ElementType.sentinel) return code;
  }
}

function afterHeader(blob: Buffer, kind: number): ByteReader {
  const reader = new ByteReader(blob);
  if ((reader.u8() & Header.kindMask) !== kind) throw damagedMetadata('a signature is of the wrong kind');
  return reader;
}

function readMethod(reader: ByteReader, depth: number): MethodSignature {
  const header = reader.u8();
  const kind = header & Header.kindMask;
  if (kind === Header.field || kind === Header.locals || kind >= Header.instantiation) {
    throw damagedMetadata('a signature is not that of a method');
  }
  const genericArity = header & Header.generic ? reader.compressed() : 0;
  const count = reader.compressed();
  const returnType = readType(reader, depth);
  const parameters = reader.repeat(count, () => readType(reader, depth));
  return { hasThis: (header & Header.hasThis) !== 0, genericArity, returnType, parameters };
}

function readTypes(reader: ByteReader, depth: number): TypeSignature[] {
  return reader.repeat(reader.compressed(), () => readType(reader, depth));
}

function readType(reader: ByteReader, depth: number): TypeSignature {
  if (depth > maxDepth) throw damagedMetadata('a signature nests too deeply');
  const code = readElementType(reader);
  const name = primitiveOf(code);
  if (name) return { kind: 'primitive', name };
  switch (code) {
    case ElementType.class:
    case ElementType.valueType:
      return { kind: 'named', token: reader.typeToken(), isValueType: code === ElementType.valueType, args: [] };
    case ElementType.genericInstance: {
      const generic = readType(reader, depth + 1);
      if (generic.kind !== 'named') throw damagedMetadata('a signature gives type arguments to what takes none');
      return { ...generic, args: readTypes(reader, depth + 1) };
    }
    case ElementType.vector:
      return { kind: 'array', element: readType(reader, depth + 1), rank: 1, isVector: true };
    case ElementType.array:
      return { kind: 'array', element: readType(reader, depth + 1), rank: readShape(reader), isVector: false };
    case ElementType.pointer:
      return { kind: 'pointer', target: readType(reader, depth + 1) };
    case ElementType.byref:
      return { kind: 'byref', target: readType(reader, depth + 1) };
    case ElementType.typeParameter:
      return { kind: 'typeParameter', index: reader.compressed() };
    case ElementType.methodParameter:
      return { kind: 'methodParameter', index: reader.compressed() };
    case ElementType.functionPointer:
      return {
        kind: 'functionPointer',
        convention: reader.peek() & Header.kindMask,
        signature: readMethod(reader, depth + 1),
      };
    default:
      throw damagedMetadata(`a signature has the unknown element type ${code}`);
  }
}

/** Gives the rank alone: the runtime ignores the sizes and lower bounds that follow it. */
function readShape(reader: ByteReader): number {
  const rank = reader.compressed();
  if (rank < 1 || rank > maxRank) throw damagedMetadata(`an array has ${rank} dimensions`);
  reader.repeat(reader.compressed(), () => reader.compressed());
  reader.repeat(reader.compressed(), () => reader.compressedSigned());
  return rank;
}
