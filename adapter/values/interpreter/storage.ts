import { invalidCode } from '../../errors/interpreter';
import type { Layouts } from '../../target/types/layouts';
import type { Type } from '../../target/types/type';
import type { ScalarName } from '../scalars';
import { scalarName } from '../value';
import { asInt, asLong, asReal, asStruct, highOf, longFrom, Real, type Slot } from './slots';

/** How values of one type pass between memory and the evaluation stack. */
export interface Storage {
  readonly size: number;
  readonly zero: Slot;
  read(bytes: Buffer, offset: number): Slot;
  write(bytes: Buffer, offset: number, slot: Slot): void;
  /** What the slot would be after a write and a read. */
  fit(slot: Slot): Slot;
}

// Buffer's own methods check their arguments at some length. The heap has seen to the bounds.
const int32At = (bytes: Buffer, at: number): number =>
  (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24);

function setInt32(bytes: Buffer, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
  bytes[at + 2] = value >> 16;
  bytes[at + 3] = value >> 24;
}

function integer(size: 1 | 2, isSigned: boolean): Storage {
  const unused = 32 - size * 8;
  const narrow = (value: number): number => (isSigned ? (value << unused) >> unused : (value << unused) >>> unused);
  return {
    size,
    zero: 0,
    read: (bytes, offset) => narrow((bytes[offset] ?? 0) | (size === 2 ? (bytes[offset + 1] ?? 0) << 8 : 0)),
    write(bytes, offset, slot) {
      const value = (bytes[offset] = asInt(slot));
      if (size === 2) bytes[offset + 1] = value >> 8;
    },
    fit: (slot) => narrow(asInt(slot)),
  };
}

function real(size: 4 | 8): Storage {
  const isSingle = size === 4;
  return {
    size,
    zero: new Real(0, isSingle),
    read: (bytes, offset) => new Real(isSingle ? bytes.readFloatLE(offset) : bytes.readDoubleLE(offset), isSingle),
    write: (bytes, offset, slot) => bytes[isSingle ? 'writeFloatLE' : 'writeDoubleLE'](asReal(slot).value, offset),
    fit: (slot) => new Real(asReal(slot).value, isSingle),
  };
}

/** A reference, a pointer or an integer of 64 bits. */
export const word: Storage = {
  size: 8,
  zero: 0n,
  read: (bytes, offset) => longFrom(int32At(bytes, offset), int32At(bytes, offset + 4)),
  write(bytes, offset, slot) {
    setInt32(bytes, offset, asInt(slot));
    setInt32(bytes, offset + 4, highOf(asLong(slot)));
  },
  fit: asLong,
};

export const int32: Storage = {
  size: 4,
  zero: 0,
  read: int32At,
  write: (bytes, offset, slot) => setInt32(bytes, offset, asInt(slot)),
  fit: asInt,
};

/** The reference or the pointer that is stored there. */
export const addressAt = (bytes: Buffer, offset: number): number =>
  int32At(bytes, offset + 4) * 2 ** 32 + (int32At(bytes, offset) >>> 0);

/** By the suffix of an opcode such as `ldind.u1`. */
const bySuffix = {
  i1: integer(1, true),
  u1: integer(1, false),
  i2: integer(2, true),
  u2: integer(2, false),
  i4: int32,
  u4: int32,
  i8: word,
  u8: word,
  i: word,
  u: word,
  ref: word,
  r4: real(4),
  r8: real(8),
};

// prettier-ignore
const suffixes: Record<ScalarName, keyof typeof bySuffix> = {
  bool: 'u1', byte: 'u1', sbyte: 'i1', char: 'u2', ushort: 'u2', short: 'i2', int: 'i4', uint: 'u4',
  long: 'i8', ulong: 'u8', nint: 'i', nuint: 'u', float: 'r4', double: 'r8',
};

export function storageNamed(suffix: string): Storage {
  const storage = (bySuffix as Partial<Record<string, Storage>>)[suffix];
  if (!storage) throw invalidCode();
  return storage;
}

/** Up to this size a loop is quicker than a native copy. */
const shortStruct = 48;

function struct(size: number): Storage {
  return {
    size,
    zero: Buffer.alloc(size),
    read(bytes, offset) {
      const copy = Buffer.allocUnsafe(size);
      if (size > shortStruct) bytes.copy(copy, 0, offset, offset + size);
      else for (let at = 0; at < size; at++) copy[at] = bytes[offset + at] ?? 0;
      return copy;
    },
    write(bytes, offset, slot) {
      const struct = asStruct(slot);
      if (size > shortStruct || struct.length !== size) bytes.set(struct, offset);
      else for (let at = 0; at < size; at++) bytes[offset + at] = struct[at] ?? 0;
    },
    fit: (slot) => slot,
  };
}

const known = new WeakMap<Type, Storage>();

export function storageOf(layouts: Layouts, type: Type): Storage {
  let storage = known.get(type);
  if (!storage) {
    const scalar = scalarName(type);
    const size = layouts.sizeOf(type);
    const isStruct = type.kind === 'named' && type.isValueType;
    storage = scalar ? bySuffix[suffixes[scalar]] : isStruct ? struct(size) : word;
    known.set(type, storage);
  }
  return storage;
}

export function bytesOf(storage: Storage, slot: Slot): Buffer {
  const bytes = Buffer.allocUnsafe(storage.size);
  storage.write(bytes, 0, slot);
  return bytes;
}
