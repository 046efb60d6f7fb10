// What the evaluation stack holds. JavaScript's own types tell its kinds apart, so no method's IL needs to be analysed.
import { invalidCode } from '../../errors/interpreter';
import type { Address } from '../../target/memory';

export class Real {
  readonly value: number;

  constructor(
    value: number,
    readonly isSingle: boolean,
  ) {
    this.value = isSingle ? Math.fround(value) : value;
  }
}

/**
 * A number is a signed 32-bit integer. A bigint is a signed one of 64 bits, a reference or a pointer. A buffer is a
 * struct, and is never changed.
 */
export type Slot = number | bigint | Real | Buffer;

// `Number` and `BigInt` are calls into V8's runtime, and each reference passes through one. These views are compiled inline.
const long = new BigInt64Array(1);
const halves = new Int32Array(long.buffer);

export function asInt(slot: Slot): number {
  if (typeof slot === 'number') return slot;
  long[0] = asLong(slot);
  return halves[0] ?? 0;
}

export function longFrom(low: number, high: number): bigint {
  halves[0] = low;
  halves[1] = high;
  return long[0] ?? 0n;
}

/** For an address, or any other safe integer. */
export const longOf = (value: number): bigint => longFrom(value | 0, Math.floor(value / 2 ** 32));

/** The upper 32 bits. */
export function highOf(value: bigint): number {
  long[0] = value;
  return halves[1] ?? 0;
}

export function asLong(slot: Slot): bigint {
  if (typeof slot === 'bigint') return slot;
  if (typeof slot === 'number') return longFrom(slot, slot >> 31);
  throw invalidCode();
}

export function asReal(slot: Slot): Real {
  if (slot instanceof Real) return slot;
  throw invalidCode();
}

export function asStruct(slot: Slot): Buffer {
  if (typeof slot === 'object' && !(slot instanceof Real)) return slot;
  throw invalidCode();
}

/** For a count or an index, which may have either width. */
export function asNumber(slot: Slot): number {
  if (typeof slot === 'number') return slot;
  long[0] = asLong(slot);
  return (halves[1] ?? 0) * 2 ** 32 + ((halves[0] ?? 0) >>> 0);
}

export const asAddress = (slot: Slot): Address => asNumber(slot) as Address;

export const isZero = (slot: Slot): boolean =>
  typeof slot === 'number' ? slot === 0 : typeof slot === 'bigint' && asNumber(slot) === 0;

/** Whether a long with this value is the same signed and unsigned, and can be computed with as a number. */
export const isPlain = (value: number): boolean => value >= 0 && value <= Number.MAX_SAFE_INTEGER;
