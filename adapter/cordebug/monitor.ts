import { Com, interfaceId } from './com';
import { CorThread } from './thread';
import type { CorValue } from './value';

const heapValue3 = interfaceId('A69ACAD8-2374-46e9-9FF8-B1F14120D296');
const Slot = { threadOwningLock: 3 };

/** The id of the thread that holds the object's monitor, if any does. */
export function lockOwner(object: CorValue): number | undefined {
  using monitor = object.com.as(heapValue3);
  const owner = new BigUint64Array(1);
  monitor.number(Slot.threadOwningLock, owner);
  using thread = owner[0] ? new CorThread(new Com(Number(owner[0]))) : undefined;
  return thread?.id;
}
