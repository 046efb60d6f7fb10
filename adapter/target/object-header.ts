import { ObjectHeader as Bits } from '../runtime/structures';
import { type Address, offsetAddress } from './memory';
import type { Target } from './target';

type ObjectHeader =
  /** Each is 0 for none. The holder of the object's lock is given by its managed id. */
  | { hashCode: number; lockHolder: number; syncBlock?: undefined }
  /** The index of the sync block that holds the hash code and the lock instead. */
  | { hashCode?: undefined; lockHolder?: undefined; syncBlock: number };

/** Nothing where its layout is not known. */
export function headerOf({ memory, profile }: Target, object: Address): ObjectHeader | undefined {
  if (!profile.assumes('objectHeader')) return undefined;
  const header = memory.read(offsetAddress(object, -Bits.beforeObject), 4).readUInt32LE();
  if ((header & Bits.isHashOrIndex) === 0) return { hashCode: 0, lockHolder: header & Bits.lockOwner };
  const payload = header & Bits.payload;
  return header & Bits.isHash ? { hashCode: payload, lockHolder: 0 } : { syncBlock: payload };
}
