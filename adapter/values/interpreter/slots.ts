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

export function asInt(slot: Slot): number {
  return typeof slot === 'number' ? slot : Number(BigInt.asIntN(32, asLong(slot)));
}

export function asLong(slot: Slot): bigint {
  if (typeof slot === 'bigint') return slot;
  if (typeof slot === 'number') return BigInt(slot);
  throw invalidCode();
}

export function asReal(slot: Slot): Real {
  if (slot instanceof Real) return slot;
  throw invalidCode();
}

export function asStruct(slot: Slot): Buffer {
  if (Buffer.isBuffer(slot)) return slot;
  throw invalidCode();
}

/** For a count or an index, which may have either width. */
export const asNumber = (slot: Slot): number => (typeof slot === 'number' ? slot : Number(asLong(slot)));

export const asAddress = (slot: Slot): Address => asNumber(slot) as Address;

export const isZero = (slot: Slot): boolean => slot === 0 || slot === 0n;
