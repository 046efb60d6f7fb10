// Which threads wait for a lock, who holds it, and where that comes full circle.
import { attempt } from '../../errors/failure';
import { type LockWait, lockWaits } from '../../target/locks';
import { objectsByLock } from '../../target/sync-blocks';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { typeName } from '../../target/types/names';
import { threadName } from './thread-name';

export interface BlockedThread {
  threadId: number;
  /** Missing where the thread that took the lock has ended. */
  ownerThreadId?: number;
  /** The type of the object that is locked. */
  lockType: string;
  /** It is one of a circle of threads, each waiting without a time limit for the next. */
  isDeadlocked: boolean;
  /** Such as `waits for a lock held by Worker`. */
  description: string;
}

/** Nothing where the holder has ended, or the lock is just changing hands. */
const ownerOf = ({ holder }: LockWait): Thread | undefined => (holder === 'ended' ? undefined : holder);

function isInCircle(waits: ReadonlyMap<Thread, LockWait>, start: Thread): boolean {
  let wait = waits.get(start);
  for (let steps = 0; wait && !wait.hasTimeout && steps < waits.size; steps++) {
    const owner = ownerOf(wait);
    if (owner === start) return true;
    wait = owner && waits.get(owner);
  }
  return false;
}

export function blockedThreads(target: Target): BlockedThread[] {
  const waits = lockWaits(target);
  const hasMonitors = waits.size > 0 && target.profile.has('managedMonitors');
  const lockedObjects = hasMonitors ? attempt(() => objectsByLock(target)) : undefined;
  return [...waits].map(([thread, wait]) => {
    const owner = ownerOf(wait);
    const lockType = typeName(target.memory.typeAt(lockedObjects?.get(wait.lock) ?? wait.lock));
    const isDeadlocked = isInCircle(waits, thread);
    const holder = owner ? `held by ${threadName(target, owner)}` : 'that no living thread holds';
    const description = `${isDeadlocked ? 'deadlock: ' : ''}waits for a lock ${holder}`;
    return { threadId: thread.id, ownerThreadId: owner?.id, lockType, isDeadlocked, description };
  });
}
