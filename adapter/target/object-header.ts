import { type Address, type Memory, offsetAddress } from './memory';

const Bits = { isHashOrIndex: 0x08000000, isHash: 0x04000000, payload: 0x03ffffff, lockOwner: 0xffff } as const;

export interface ObjectHeader {
  /** 0 until one is assigned. Nothing where it may be in a sync block. */
  readonly hashCode: number | undefined;
  readonly mayBeLocked: boolean;
}

/** The word before an object holds its hash code, or a thin lock, or the index of a sync block with room for both. */
export function headerOf(memory: Memory, object: Address): ObjectHeader {
  const header = memory.read(offsetAddress(object, -4), 4).readUInt32LE();
  if ((header & Bits.isHashOrIndex) === 0) return { hashCode: 0, mayBeLocked: (header & Bits.lockOwner) !== 0 };
  const isHash = (header & Bits.isHash) !== 0;
  return { hashCode: isHash ? header & Bits.payload : undefined, mayBeLocked: !isHash };
}
