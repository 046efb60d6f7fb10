import { setTimeout as delay } from 'node:timers/promises';
import type { Call } from './tool';

interface Work {
  args: string;
  answer: Promise<object>;
  cancellation: AbortController;
  /** The call that is waiting for it. */
  waiter: Call;
}

/** An agent that asks for a longer wait than a call may take has said that it can wait. */
export const timeLeft = ({ limitMs, began }: Call, timeoutMs: number): number =>
  timeoutMs > limitMs ? Infinity : Math.max(0, began + limitMs - Date.now());

/** Nothing if `work` has not ended by then. */
export async function atMost<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  if (milliseconds === Infinity) return work;
  const timer = new AbortController();
  return Promise.race([work, delay(milliseconds, undefined, timer)]).finally(() => timer.abort());
}

/** For a tool that runs a program to its end. Work that outlasts its call goes on, and the same call takes it up again. */
export class SlowCalls {
  private unfinished: Work | undefined;

  /** Nothing if the call's time is up first. */
  async run(
    args: { timeoutMs: number },
    call: Call,
    begin: (call: Call) => Promise<object>,
  ): Promise<object | undefined> {
    const earlier = this.unfinished;
    this.unfinished = undefined;
    const isSame = earlier?.args === JSON.stringify(args);
    if (!isSame) earlier?.cancellation.abort();
    const work = isSame ? earlier : started(args, call, begin);
    work.waiter = call;
    const cancel = (): void => work.cancellation.abort();
    call.signal.addEventListener('abort', cancel);
    const answer = await atMost(timeLeft(call, args.timeoutMs), work.answer);
    call.signal.removeEventListener('abort', cancel);
    if (!answer && !call.signal.aborted) this.unfinished = work;
    return answer;
  }
}

function started(args: object, call: Call, begin: (call: Call) => Promise<object>): Work {
  const cancellation = new AbortController();
  const answer = begin({ ...call, signal: cancellation.signal, progress: (message) => work.waiter.progress(message) });
  // Nobody may come back for it.
  answer.catch(() => undefined);
  const work: Work = { args: JSON.stringify(args), answer, cancellation, waiter: call };
  return work;
}
