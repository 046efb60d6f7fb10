// Which threads wait for a lock, who holds it, and where that comes full circle.
import { monitorOwner, monitorWaitOf } from '../../cordebug/monitors';
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { typeName } from '../../target/types/names';
import { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { variablesOf } from '../../values/variables';
import { threadName } from './thread-name';

const lockType = 'System.Threading.Lock';

interface LockWait {
  lockType: string;
  /** Nothing where the holder has ended, or the lock is just changing hands. */
  owner: Thread | undefined;
  hasTimeout: boolean;
}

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

function waitForMonitor(target: Target, thread: Thread): LockWait | undefined {
  const wait = monitorWaitOf(thread.native);
  if (!wait) return undefined;
  using owner = attempt(() => monitorOwner(target.process, wait.object));
  const type = typeName(target.memory.typeAt(wait.object));
  return { lockType: type, owner: owner && target.threadOf(owner), hasTimeout: wait.hasTimeout };
}

/** The innermost frames, as far as they are the core library's own waiting. */
function* waitingFrames(target: Target, thread: Thread): Generator<Frame, void> {
  for (const frame of thread.frames()) {
    const { fullName } = frame.definition.owner;
    if (frame.module !== target.modules.core || !/^System\.Threading\.(Lock|WaitHandle)$/.test(fullName)) return;
    yield frame;
  }
}

/** The runtime knows nothing of this lock: it is ordinary code that sleeps on an event. */
function waitForLockObject(target: Target, thread: Thread): LockWait | undefined {
  const frames = [...waitingFrames(target, thread)];
  const variables = frames
    .filter(({ definition }) => definition.owner.fullName === lockType)
    .flatMap((frame) => variablesOf(new Overlay(target), frame));
  // The code is optimized, so any one frame may have lost a variable.
  const read = (wanted: string, numberIn: (value: Value) => number): number | undefined =>
    variables.flatMap(({ name, value }) => (name === wanted ? (attempt(() => numberIn(value)) ?? []) : []))[0];
  const ownerId = read('this', (lock) => lock.field('_owningThreadId').number());
  if (ownerId === undefined) return undefined;
  const hasTimeout = (read('timeoutMs', (timeout) => timeout.number()) ?? -1) >= 0;
  return ownerId === thread.id ? undefined : { lockType, owner: target.threads.get(ownerId), hasTimeout };
}

function isInCircle(waits: ReadonlyMap<Thread, LockWait>, start: Thread): boolean {
  let wait = waits.get(start);
  for (let steps = 0; wait?.owner && !wait.hasTimeout && steps < waits.size; steps++) {
    if (wait.owner === start) return true;
    wait = waits.get(wait.owner);
  }
  return false;
}

export function blockedThreads(target: Target): BlockedThread[] {
  const waits = new Map<Thread, LockWait>();
  for (const thread of target.threads.values()) {
    const wait = attempt(() => waitForMonitor(target, thread)) ?? attempt(() => waitForLockObject(target, thread));
    if (wait) waits.set(thread, wait);
  }
  return [...waits].map(([thread, { owner, lockType }]) => {
    const isDeadlocked = isInCircle(waits, thread);
    const holder = owner ? `held by ${threadName(target, owner)}` : 'that no living thread holds';
    const description = `${isDeadlocked ? 'deadlock: ' : ''}waits for a lock ${holder}`;
    return { threadId: thread.id, ownerThreadId: owner?.id, lockType, isDeadlocked, description };
  });
}
