import type { Address } from '../platform/memory';
import type { Type } from './types/type';

export type { Address };

export const pointerSize = 8;

/** Where the parts of an object lie on a 64-bit runtime. Every object starts with its type's id. */
export const ObjectLayout = { boxedValue: 8, length: 8, characters: 12, elements: 16 } as const;

/** Where a local, an argument or a static is: in memory, or in a register, of which we have a copy. */
export type Location = { address: Address } | { bytes: Buffer };

/** All reads of objects go through this. */
export interface Memory {
  /** Changes whenever the program has run. An address from another epoch is invalid, as the collector moves objects. */
  readonly epoch: number;
  /** Exactly `size` bytes, or a failure. They must not be changed. */
  read(address: Address, size: number): Buffer;
  /** The runtime type of the object at this address. */
  typeAt(object: Address): Type;
}

export const offsetAddress = (address: Address, offset: number): Address => (address + offset) as Address;

export const addressIn = (bytes: Buffer, offset = 0): Address =>
  (bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32) as Address;

export function addressBytes(address: Address): Buffer {
  const bytes = Buffer.alloc(pointerSize);
  bytes.writeBigUInt64LE(BigInt(address));
  return bytes;
}
