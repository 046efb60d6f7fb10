// One func-eval, from its start to whatever end. The runtime borrows a thread for it, and the program is
// continued with the other threads frozen. A func-eval that does not return is helped in steps: first the other threads
// are let run, as it may wait for one; at the time limit it is aborted; and one that outlives the abort is left stuck.
// The engine's thread waits here all the while, so no request sees the program half way.
import type { CorEval } from '../../cordebug/eval';
import type { CorValue } from '../../cordebug/value';
import {
  callAborted,
  callCancelled,
  callNotes,
  callStuck,
  endedDuringCall,
  type GivenUp,
  inOptimizedCode,
  notAtSafePoint,
  notLive,
  stackOverflowed,
  threadStuck,
} from '../../errors/calls';
import { attempt, type Failure } from '../../errors/failure';
import { HResult, isRefusal, unsafePoints } from '../../errors/runtime';
import type { Thread } from '../../target/thread';
import type { CallbackPump, FuncEvalEnding } from '../control/callback-pump';
import type { Stop } from '../control/stop';
import type { FuncEvalParts } from './context';
import { type Freedom, OtherThreads } from './other-threads';
import { setTripwire } from './overflow';

/**
 * In milliseconds. `asleep` is for how long a func-eval may wait before the bystanders run; `frozen` counts from its
 * start.
 */
const Limit = { asleep: 400, frozen: 2500, abort: 1500 };
const defaultCallSeconds = 5;
/** The runtime takes seconds to unwind half a stack, and cannot be synchronized meanwhile. */
const deepAbortLimit = 30_000;
const pollInterval = 5;

export interface FuncEvalRequest {
  /** What is called, for messages. */
  readonly name: string;
  readonly thread: Thread;
  readonly isCancelled?: () => boolean;
  /** Whether the finalizer thread runs beside it, unless the user has a stop at it. */
  readonly needsFinalizer?: boolean;
  /** Whether the interpreter has given up on it, so that nobody knows how much stack it takes. */
  readonly mayOverflow?: boolean;
  /** Tells the runtime what to run. The addresses that it reads hold until the func-eval starts. */
  readonly start: (evaluation: CorEval) => void;
}

/** `value` is the result or the exception, and is the receiver's to release. */
interface FuncEvalResult {
  readonly threw: boolean;
  readonly value: CorValue | undefined;
}

export function runFuncEval(parts: FuncEvalParts, request: FuncEvalRequest): FuncEvalResult {
  const { target, emit, settings, control } = parts;
  if (request.isCancelled?.()) throw callCancelled();
  if (!control) throw notLive();
  return control.lendToFuncEval((pump, stop) => {
    try {
      return new FuncEval({ target, emit, settings, control }, request, pump, stop).carryOut();
    } catch (error) {
      throw target.host.isEndToBlame(error) ? endedDuringCall(request.name) : error;
    }
  });
}

class FuncEval {
  private readonly others: OtherThreads;
  private ending: FuncEvalEnding | undefined;
  private givenUp: GivenUp | undefined;
  private releasedAt = 0;

  constructor(
    private readonly parts: Required<FuncEvalParts>,
    private readonly request: FuncEvalRequest,
    private readonly pump: CallbackPump,
    private readonly stop: Stop | undefined,
  ) {
    this.others = new OtherThreads(parts, pump, request.thread, stop?.thread);
  }

  carryOut(): FuncEvalResult {
    const { name, thread } = this.request;
    this.pump.synchronize();
    if (this.pump.funcEvals.has(thread)) throw threadStuck(thread.id);
    const innermost = attempt(() => thread.top?.stackAddress);
    const idle = this.request.needsFinalizer ? this.idleFinalizer() : [];
    const isNearOverflow = this.request.mayOverflow ? setTripwire(this.parts.target, thread) : undefined;
    using evaluation = this.start();
    this.pump.funcEvals.set(thread, (ending) => {
      this.ending = ending;
      thread.hideFramesWithin(undefined);
    });
    using others = this.others;
    others.freezeAllBut(thread, ...idle);
    try {
      this.watch(evaluation, isNearOverflow);
    } finally {
      this.settle();
      for (const finalizer of idle) finalizer.moved();
    }

    if (this.pump.hasEnded || this.ending === 'threadExited') throw endedDuringCall(name);
    const why = this.givenUp ?? { kind: 'cancelled' };
    if (!this.ending) {
      thread.hideFramesWithin(innermost);
      throw callStuck(name, why, thread.id);
    }
    const value = evaluation.result();
    if (value === 'aborted') throw callAborted(name, why);
    return { threw: this.ending === 'threw', value };
  }

  private idleFinalizer(): Thread[] {
    const { live, threads } = this.parts.target;
    const isUsers = (thread: Thread): boolean =>
      thread === this.stop?.thread || this.pump.pending.some((each) => each.thread === thread);
    return [...threads.values()].filter(
      (thread) => live.isFinalizerThread(thread.id) && !isUsers(thread) && thread !== this.request.thread,
    );
  }

  private start(): CorEval {
    const { thread, start } = this.request;
    let evaluation: CorEval | undefined;
    try {
      start((evaluation = thread.native.createEval()));
      return evaluation;
    } catch (error) {
      evaluation?.[Symbol.dispose]();
      if (isRefusal(error, HResult.stackOverflowed)) throw stackOverflowed(thread.id);
      throw isRefusal(error, ...unsafePoints) ? this.whyNotHere() : error;
    }
  }

  private whyNotHere(): Failure {
    const { thread } = this.request;
    const isPaused = this.stop?.reason.kind === 'pause';
    const module = isPaused || (this.stop && this.stop.thread !== thread) ? undefined : thread.top?.module;
    return module?.isOptimized ? inOptimizedCode(module.name) : notAtSafePoint(thread.id, isPaused);
  }

  private isOver(): boolean {
    return this.ending !== undefined || this.pump.hasEnded;
  }

  private watch(evaluation: CorEval, isNearOverflow?: () => boolean): void {
    const { thread, isCancelled } = this.request;
    const seconds = this.parts.settings.expressionEvaluationOptions?.callTimeout ?? defaultCallSeconds;
    const limit = seconds * 1000;
    const started = performance.now();
    let awake = started;
    this.runUntil((now) => {
      if (!this.parts.target.live.isAsleep(thread.id)) awake = now;
      if (now - started > Math.min(Limit.frozen, limit / 2)) this.release('all');
      else if (now - awake > Limit.asleep) this.release('bystanders');
      if (isCancelled?.()) this.givenUp = { kind: 'cancelled' };
      else if (isNearOverflow?.()) this.givenUp = { kind: 'nearOverflow' };
      else if (now - started > limit)
        this.givenUp = { kind: 'timedOut', seconds, stoppedThreads: this.others.waitingIds };
      return this.givenUp !== undefined;
    });
    if (this.isOver()) return;
    this.whileSynchronized(() => evaluation.abort());
    const aborted = performance.now();
    const isDeep = (): boolean => this.givenUp?.kind === 'nearOverflow' && !isCancelled?.();
    this.runUntil((now) => now - aborted > (isDeep() ? deepAbortLimit : Limit.abort));
  }

  private release(freedom: Freedom): void {
    // On .NET 8 nothing that another thread reports gets through while the func-eval loops, until the program is
    // synchronized.
    const isDue = freedom === 'all' && performance.now() - this.releasedAt > Limit.asleep;
    if (this.others.freedom === freedom && !isDue) return;
    this.whileSynchronized(() => this.others.release(freedom));
    this.releasedAt = performance.now();
  }

  /** Lets the program run until the func-eval is over, or `isEnough`. */
  private runUntil(isEnough: (now: number) => boolean): void {
    while (!this.isOver()) {
      if (this.pump.isSynchronized) this.others.freezeReporters();
      if (this.isOver()) return;
      this.pump.resume();
      this.pump.take(pollInterval);
      if (!this.isOver() && isEnough(performance.now())) return;
    }
  }

  private whileSynchronized(action: () => void): void {
    this.pump.synchronize();
    if (!this.isOver()) action();
  }

  /** Leaves the program synchronized. */
  private settle(): void {
    const { others, stop, parts } = this;
    this.pump.synchronize();
    if (this.pump.hasEnded) return;
    parts.target.forget();
    for (const thread of others.moved) {
      thread.moved();
      stop?.forgetFramesOf(thread);
    }
    if (!stop || others.moved.size === 0) return;
    parts.emit({ kind: 'output', source: 'notice', text: `${callNotes.othersRan(this.request.name)}\n` });
  }
}
