import { invalidCode } from '../../errors/interpreter';
import type { Layouts } from '../../target/types/layouts';
import type { Type } from '../../target/types/type';
import type { ScalarName } from '../scalars';
import { scalarName } from '../value';
import { asInt, asLong, asNumber, asReal, asStruct, Real, type Slot } from './slots';

/** How values of one type pass between memory and the evaluation stack. */
export interface Storage {
  readonly size: number;
  readonly zero: Slot;
  read(bytes: Buffer, offset: number): Slot;
  write(bytes: Buffer, offset: number, slot: Slot): void;
  /** What the slot would be after a write and a read. */
  fit(slot: Slot): Slot;
}

function integer(size: number, isSigned: boolean): Storage {
  const unused = 32 - size * 8;
  const narrow = (slot: Slot): number => (asInt(slot) << unused) >> unused;
  return {
    size,
    zero: 0,
    read: (bytes, offset) => (isSigned ? bytes.readIntLE(offset, size) : bytes.readUIntLE(offset, size)),
    write: (bytes, offset, slot) => bytes.writeIntLE(narrow(slot), offset, size),
    fit: isSigned ? narrow : (slot) => (asInt(slot) << unused) >>> unused,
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

/** A reference, a pointer or an integer of 64 bits. Arithmetic on bigints is slow, and most of these fit a number. */
export const word: Storage = {
  size: 8,
  zero: 0n,
  read(bytes, offset) {
    const value = bytes.readInt32LE(offset + 4) * 2 ** 32 + bytes.readUInt32LE(offset);
    return Number.isSafeInteger(value) ? BigInt(value) : bytes.readBigInt64LE(offset);
  },
  write(bytes, offset, slot) {
    const value = asNumber(slot);
    if (!Number.isSafeInteger(value)) return void bytes.writeBigInt64LE(asLong(slot), offset);
    bytes.writeInt32LE(value | 0, offset);
    bytes.writeInt32LE(Math.floor(value / 2 ** 32), offset + 4);
  },
  fit: asLong,
};

export const int32 = integer(4, true);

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

function struct(size: number): Storage {
  return {
    size,
    zero: Buffer.alloc(size),
    read(bytes, offset) {
      const copy = Buffer.allocUnsafe(size);
      bytes.copy(copy, 0, offset, offset + size);
      return copy;
    },
    write: (bytes, offset, slot) => bytes.set(asStruct(slot), offset),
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
