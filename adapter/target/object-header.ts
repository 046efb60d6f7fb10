import { ObjectHeader as Bits } from '../runtime/structures';
import { type Address, offsetAddress } from './memory';
import type { Target } from './target';

export interface ObjectHeader {
  /** 0 until one is assigned. Nothing where it may be in a sync block. */
  readonly hashCode: number | undefined;
  readonly mayBeLocked: boolean;
}

export function headerOf({ memory, profile }: Target, object: Address): ObjectHeader {
  if (!profile.assumes('object-header')) return { hashCode: undefined, mayBeLocked: true };
  const header = memory.read(offsetAddress(object, -Bits.beforeObject), 4).readUInt32LE();
  if ((header & Bits.isHashOrIndex) === 0) return { hashCode: 0, mayBeLocked: (header & Bits.lockOwner) !== 0 };
  const isHash = (header & Bits.isHash) !== 0;
  return { hashCode: isHash ? header & Bits.payload : undefined, mayBeLocked: !isHash };
}
