// Where `Monitor` is managed code, an object's lock starts as a thin lock: a thread's id in the object header. Once
// threads contend for it, or the header is needed for more, it is inflated to a `Lock` in the object's sync block.
import { locksUnknown } from '../errors/values';
import { ObjectHeader, SyncBlock, SyncBlockCache, SyncTableEntry } from '../runtime/structures';
import { type Address, addressIn, offsetAddress, pointerSize } from './memory';
import { headerOf } from './object-header';
import type { Target } from './target';

const wordAt = ({ memory }: Target, base: Address, offset = 0): Address =>
  addressIn(memory.read(offsetAddress(base, offset), pointerSize));

/** What a global pointer of the runtime points at. */
function global(target: Target, name: 'SyncTableEntries' | 'SyncBlockCache'): Address {
  const { profile } = target;
  const address = profile.assumes('syncBlocks') ? profile.contracts?.stated(name) : undefined;
  if (!address) throw locksUnknown();
  return wordAt(target, address as Address);
}

function lockIn(target: Target, block: Address): Address | undefined {
  const handle = block && wordAt(target, block, SyncBlock.lock);
  return handle ? wordAt(target, handle) : undefined;
}

/** The `Lock` that an object's monitor has become, or else the managed id of its holder, which is 0 for none. */
export function monitorOf(target: Target, object: Address): { lock: Address } | { holder: number } {
  const header = headerOf(target, object);
  if (!header) throw locksUnknown();
  if (header.syncBlock === undefined) return { holder: header.lockHolder };
  const entry = header.syncBlock * SyncTableEntry.size;
  const block = wordAt(target, global(target, 'SyncTableEntries'), entry + SyncTableEntry.block);
  const lock = lockIn(target, block);
  if (lock) return { lock };
  const thinLock = target.memory.read(offsetAddress(block, SyncBlock.thinLock), 4).readUInt32LE();
  return { holder: thinLock & ObjectHeader.lockOwner };
}

/** For each `Lock` that is a monitor, the object whose monitor it is. */
export function objectsByLock(target: Target): Map<Address, Address> {
  const { memory } = target;
  const count = memory.read(offsetAddress(global(target, 'SyncBlockCache'), SyncBlockCache.count), 4).readUInt32LE();
  const table = memory.read(global(target, 'SyncTableEntries'), count * SyncTableEntry.size);
  const objects = new Map<Address, Address>();
  // The first entry is never used.
  for (let entry = SyncTableEntry.size; entry < table.length; entry += SyncTableEntry.size) {
    const object = addressIn(table, entry + SyncTableEntry.object);
    // A free entry has a tagged link of the free list in place of the object.
    const isInUse = object !== 0 && object % 2 === 0;
    const lock = isInUse ? lockIn(target, addressIn(table, entry + SyncTableEntry.block)) : undefined;
    if (lock) objects.set(lock, object);
  }
  return objects;
}
