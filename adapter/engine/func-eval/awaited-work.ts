// A func-eval of `LoadAsync().Result` goes on in the thread pool, and is still one evaluation to the user.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { isFramework } from '../../target/types/definitions';
import { isBlockedOn } from '../async/blocked-thread';
import { asyncCallOf, runsAwaitedWork, sinkOfWork } from '../async/models';
import { type Waiter, waitersAfter, waitersOf } from '../async/waiters';

const mostWaiters = 200;

/** Whether the thread is at none of the program's work. */
export const isIdle = (thread: Thread): boolean => [...thread.frames()].every(({ module }) => isFramework(module));

function waitersFor(target: Target, frame: Frame): Waiter[] {
  const call = asyncCallOf(target, frame);
  if (call) return waitersOf(target, call);
  return runsAwaitedWork(frame) ? waitersAfter(target, sinkOfWork(target, frame)) : [];
}

/** Whether `blocked` waits for a task that `worker` runs, or for one that awaits that. */
export function waitsForWorkOf(target: Target, blocked: Thread, worker: Thread): boolean {
  const waiters = [...worker.frames()].flatMap((frame) => attempt(() => waitersFor(target, frame)) ?? []);
  for (const waiter of waiters) {
    if (waiter.kind === 'thread' && isBlockedOn(target, blocked, waiter.event)) return true;
    if (waiter.kind === 'call' && waiters.length < mostWaiters)
      waiters.push(...(attempt(() => waitersOf(target, waiter.call)) ?? []));
  }
  return false;
}
