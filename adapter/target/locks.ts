// Who holds a lock, and which lock a thread waits for. ICorDebug knows only native monitors, and not
// `System.Threading.Lock`.
import { monitorOwner, monitorWaitOf } from '../cordebug/monitors';
import { sosOf } from '../cordebug/sos';
import { TypeStatics } from '../cordebug/type-statics';
import { attempt } from '../errors/failure';
import { locksUnknown } from '../errors/values';
import type { Frame } from './frame';
import { type Address, addressIn, offsetAddress, pointerSize } from './memory';
import { headerOf } from './object-header';
import { runtimeThreads } from './runtime-threads';
import { monitorOf } from './sync-blocks';
import type { Target } from './target';
import type { Thread } from './thread';
import { hasLayout, knownField } from './types/private-fields';
import type { NamedType } from './types/type';

/** Nothing for a lock that is free. A thread can end without leaving its locks. */
export type Holder = Thread | 'ended' | undefined;

export interface LockWait {
  /** An object with a native monitor, or a `Lock`. */
  lock: Address;
  holder: Holder;
  hasTimeout: boolean;
}

const lockType = 'System.Threading.Lock';
const noteName = 'System.Threading.ThreadBlockingInfo';

/** Of an object, or of a struct's data. */
function fieldAt(target: Target, type: NamedType, base: Address, name: string): Buffer {
  const field = knownField(type, name);
  if (!field) throw locksUnknown();
  return target.memory.read(offsetAddress(base, target.layouts.offsetOf(field)), target.layouts.sizeOf(field.type));
}

function withManagedId(target: Target, managedId: number): Holder {
  if (managedId === 0) return undefined;
  const listed = runtimeThreads(target).find((thread) => thread.managedId === managedId);
  return (listed && target.threads.get(listed.id)) ?? 'ended';
}

function holderOfLock(target: Target, lock: Address): Holder {
  const type = target.types.core(lockType);
  const id = fieldAt(target, type, lock, '_owningThreadId').readUInt32LE();
  if (hasLayout(type, 'lockWithManagedId')) return withManagedId(target, id);
  return id === 0 ? undefined : (target.threads.get(id) ?? 'ended');
}

/** Fails where that cannot be told. */
export function holderOfMonitor(target: Target, object: Address): Holder {
  if (target.profile.has('managedMonitors')) {
    const monitor = monitorOf(target, object);
    return 'lock' in monitor ? holderOfLock(target, monitor.lock) : withManagedId(target, monitor.holder);
  }
  const header = headerOf(target, object);
  if (header?.lockHolder === 0) return undefined;
  using thread = monitorOwner(target.process, object);
  if (thread) return target.threadOf(thread) ?? 'ended';
  // ICorDebug reports a monitor as free once its holder has ended.
  if (!header) throw locksUnknown();
  return header.syncBlock === undefined || sosOf(target.process).isMonitorHeld(header.syncBlock) ? 'ended' : undefined;
}

/** Whether its innermost frames are the core library's code for waiting on a `Lock`. */
function mayWaitForLock({ modules }: Target, thread: Thread): boolean {
  const isWaiting = ({ module, definition }: Frame): boolean =>
    module === modules.core && /^(System\.Threading\.|Interop\+)/.test(definition.owner.fullName);
  for (const frame of thread.frames()) {
    if (!isWaiting(frame)) return false;
    if (frame.definition.owner.fullName === lockType) return true;
  }
  return false;
}

type FindNote = (thread: Thread) => Address | undefined;

/**
 * Before a thread blocks, it puts a `ThreadBlockingInfo` on its stack, and points a thread static at that. This finds
 * the static, with no walk of the stack. Nothing while no thread has ever blocked so, and the type is not loaded.
 */
function noteFinder(target: Target): FindNote | undefined {
  const { process, memory, types, runtimeTypes } = target;
  const type = target.modules.hasCore && types.definitions.named(noteName) && types.core(noteName);
  const id = type ? runtimeTypes.idOf(type) : undefined;
  const latest = type && id && hasLayout(type, 'lockWaits') && knownField(type, 't_first');
  if (!latest || !id) return undefined;
  const statics = new TypeStatics(process, (address, size) => memory.read(address, size));
  const copyOf = statics.threadStatic(id, latest.definition.token);
  const listed = new Map(runtimeThreads(target).map((each) => [each.id, each]));
  return (thread) => {
    const own = listed.get(thread.id);
    return own && copyOf(own)?.address;
  };
}

function waitForLock(target: Target, thread: Thread, findNote: FindNote): LockWait | undefined {
  const { memory, types } = target;
  const follow = (address: Address): Address => addressIn(memory.read(address, pointerSize));
  const place = findNote(thread);
  const note = place && follow(place);
  if (!note || !mayWaitForLock(target, thread)) return undefined;
  const noteType = types.core(noteName);
  const lock = follow(addressIn(fieldAt(target, noteType, note, '_objectPtr')));
  // In `Monitor.Wait` it is a condition: the thread waits for a pulse, and not for the holder.
  if (memory.typeAt(lock) !== types.core(lockType)) return undefined;
  const holder = holderOfLock(target, lock);
  const hasTimeout = fieldAt(target, noteType, note, '_timeoutMs').readInt32LE() >= 0;
  return holder === thread ? undefined : { lock, holder, hasTimeout };
}

function waitForMonitor(target: Target, thread: Thread): LockWait | undefined {
  const wait = target.profile.has('managedMonitors') ? undefined : monitorWaitOf(thread.native);
  if (!wait) return undefined;
  const { object, hasTimeout } = wait;
  return { lock: object, holder: attempt(() => holderOfMonitor(target, object)), hasTimeout };
}

export function lockWaits(target: Target): Map<Thread, LockWait> {
  const findNote = attempt(() => noteFinder(target));
  const waits = new Map<Thread, LockWait>();
  for (const thread of target.threads.values()) {
    const wait =
      attempt(() => waitForMonitor(target, thread)) ??
      (findNote && attempt(() => waitForLock(target, thread, findNote)));
    if (wait) waits.set(thread, wait);
  }
  return waits;
}
