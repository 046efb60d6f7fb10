import type { Address } from '../platform/memory';
import { Com, enumeratorNext, interfaceId } from './com';
import type { CorProcess } from './process';
import { CorThread } from './thread';
import { CorValue } from './value';

const thread4 = interfaceId('1A1F204B-1C66-4637-823F-3EE6C744A69C');
const heapValue3 = interfaceId('A69ACAD8-2374-46e9-9FF8-B1F14120D296');
const Thread4Slot = { blockingObjects: 4 };
const HeapValue3Slot = { monitorOwner: 3 };

// Offsets in CorDebugBlockingObject.
const Blocking = { size: 16, value: 0, timeout: 8, reason: 12 };
const enteringMonitor = 1;
const noTimeout = 0xffffffff;

interface MonitorWait {
  object: Address;
  hasTimeout: boolean;
}

/** The monitor that a thread waits to enter. One in `Monitor.Wait` waits for a pulse, and not for the holder. */
export function monitorWaitOf({ com }: CorThread): MonitorWait | undefined {
  using thread = com.as(thread4);
  using waits = thread.object(Thread4Slot.blockingObjects);
  const wait = Buffer.alloc(Blocking.size);
  if (waits.number(enumeratorNext, 1, wait) !== 1) return undefined;
  using value = new CorValue(new Com(Number(wait.readBigUInt64LE(Blocking.value))));
  const object = value.referent ?? value.address;
  if (!object || wait.readUInt32LE(Blocking.reason) !== enteringMonitor) return undefined;
  return { object, hasTimeout: wait.readUInt32LE(Blocking.timeout) !== noTimeout };
}

export function monitorOwner(process: CorProcess, object: Address): CorThread | undefined {
  using value = process.objectAt(object);
  using monitor = value.com.as(heapValue3);
  const owner = new BigUint64Array(1);
  monitor.number(HeapValue3Slot.monitorOwner, owner);
  return owner[0] ? new CorThread(new Com(Number(owner[0]))) : undefined;
}
