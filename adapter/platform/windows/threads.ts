import { wordIn } from '../memory';
import { ownStringAt } from './memory';
import { processTable } from './process-table';
import { Access, kernel32, withHandle } from './win32';

/** Windows counts time in 100 ns, and the engine in the 10 ms that Linux does. */
const tick = 100_000;
/** Several turns of the scheduler, at each of which Windows adds to a running thread's time. */
const asleepAfterMs = 50;

const withThread = <T>(id: number, use: (thread: number) => T): T | undefined =>
  withHandle(kernel32.OpenThread(Access.queryThread, 0, id), use);

export const threadIdsOf = (pid: number): number[] => processTable().find((each) => each.pid === pid)?.threadIds ?? [];

export function threadName(id: number): string | undefined {
  return withThread(id, (thread) => {
    const pointer = Buffer.alloc(8);
    if (kernel32.GetThreadDescription(thread, pointer) < 0) return undefined;
    const name = ownStringAt(wordIn(pointer));
    kernel32.LocalFree(wordIn(pointer));
    return name;
  });
}

export function processorTimeOf(id: number): number {
  const [created, ended, kernel, user] = [Buffer.alloc(8), Buffer.alloc(8), Buffer.alloc(8), Buffer.alloc(8)];
  const isKnown = withThread(id, (thread) => kernel32.GetThreadTimes(thread, created, ended, kernel, user) !== 0);
  return isKnown ? (wordIn(kernel) + wordIn(user)) / tick : NaN;
}

const lastProgress = new Map<number, { time: number; seenAt: number }>();

/** Only the listing of all processes has a thread's state, which is too slow to poll. So this goes by its time. */
export function isAsleep(id: number): boolean {
  const time = processorTimeOf(id);
  const last = lastProgress.get(id);
  if (last?.time === time) return performance.now() - last.seenAt > asleepAfterMs;
  if (Number.isNaN(time)) lastProgress.delete(id);
  else lastProgress.set(id, { time, seenAt: performance.now() });
  return Number.isNaN(time);
}
