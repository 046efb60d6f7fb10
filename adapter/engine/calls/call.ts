// One call in the program, from its start to whatever end. The runtime borrows a thread for it, and the program is
// continued with the other threads frozen. A call that does not return is helped in steps: first the other threads
// are let run, as it may wait for one; at the time limit it is aborted; and one that outlives the abort is left stuck.
// The engine's thread waits here all the while, so no request sees the program half way.
import type { CorEval } from '../../cordebug/eval';
import { isAsleep } from '../../cordebug/linux/processes';
import type { CorValue } from '../../cordebug/value';
import {
  callAborted,
  callCancelled,
  callNotes,
  callStuck,
  endedDuringCall,
  type GivenUp,
  notAtSafePoint,
  stackOverflowed,
  threadStuck,
  wouldOverflow,
} from '../../errors/calls';
import { attempt } from '../../errors/failure';
import { HResult, isRefusal, unsafePoints } from '../../errors/runtime';
import type { IlOffset } from '../../metadata/tokens';
import type { Thread } from '../../target/thread';
import type { Method } from '../../target/types/type';
import type { CallbackPump, CallEnding } from '../callback-pump';
import type { RunParts } from '../run-parts';
import type { Stop } from '../stop';
import { type Freedom, OtherThreads } from './other-threads';

/** In milliseconds. `asleep` is for how long a call may wait before the bystanders run; the next two count from its start. */
const Limit = { asleep: 400, frozen: 2500, call: 5000, abort: 1500 };
const pollInterval = 20;

export interface CallRequest {
  /** What is called, for messages. */
  readonly name: string;
  readonly thread: Thread;
  readonly isCancelled?: () => boolean;
  /** A method that the interpreter found to nest very deeply. */
  readonly recursing?: Method;
  /** Tells the runtime what to run. The addresses that it reads hold until the call starts. */
  readonly start: (evaluation: CorEval) => void;
}

/** `value` is the result or the exception, and is the receiver's to release. */
export interface CallResult {
  readonly threw: boolean;
  readonly value: CorValue | undefined;
}

export function runCall(run: RunParts, request: CallRequest): CallResult {
  if (request.isCancelled?.()) throw callCancelled();
  return run.control.evaluate((pump, stop) => {
    try {
      return new Call(run, request, pump, stop).carryOut();
    } catch (error) {
      throw isRefusal(error, HResult.processTerminated) ? endedDuringCall(request.name) : error;
    }
  });
}

class Call {
  private readonly others: OtherThreads;
  private ending: CallEnding | undefined;
  private givenUp: GivenUp | undefined;

  constructor(
    private readonly run: RunParts,
    private readonly request: CallRequest,
    private readonly pump: CallbackPump,
    private readonly stop: Stop | undefined,
  ) {
    this.others = new OtherThreads(run.target, pump, stop?.thread);
  }

  carryOut(): CallResult {
    const { name, thread } = this.request;
    this.pump.take();
    this.pump.drain();
    if (this.pump.calling.has(thread)) throw threadStuck(thread.id);
    const innermost = attempt(() => thread.top?.stackAddress);
    using _brake = this.brake();
    using evaluation = this.start();
    this.pump.calling.set(thread, (ending) => {
      this.ending = ending;
      thread.hideFramesWithin(undefined);
    });
    this.others.freezeAllBut(thread);
    try {
      this.watch(evaluation);
    } finally {
      this.settle();
    }

    if (this.pump.hasEnded || this.ending === 'threadExited') throw endedDuringCall(name);
    const why = this.givenUp ?? { kind: 'cancelled' };
    if (!this.ending) {
      thread.hideFramesWithin(innermost);
      throw callStuck(name, why, thread.id);
    }
    const value = evaluation.result();
    if (value === 'aborted') {
      throw this.request.recursing && why.kind === 'timedOut' ? wouldOverflow(name) : callAborted(name, why);
    }
    return { threw: this.ending === 'threw', value };
  }

  /**
   * A stack overflow ends the program, and takes milliseconds. A breakpoint in the recursion slows it to a few thousand
   * levels a second, so that the time limit comes first.
   */
  private brake(): Disposable | undefined {
    const { recursing } = this.request;
    if (!recursing?.module.isLoaded) return undefined;
    const site = { module: recursing.module, method: recursing.definition.token, offset: 0 as IlOffset };
    return this.run.planted.plant(site, { onHit: () => undefined });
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
      throw isRefusal(error, ...unsafePoints) ? notAtSafePoint(thread.id, this.stop?.reason.kind === 'pause') : error;
    }
  }

  private get isOver(): boolean {
    return this.ending !== undefined || this.pump.hasEnded;
  }

  private watch(evaluation: CorEval): void {
    const { thread, isCancelled } = this.request;
    const started = performance.now();
    let awake = started;
    this.runUntil((now) => {
      if (!isAsleep(this.run.target.pid, thread.id)) awake = now;
      if (now - started > Limit.frozen) this.release('all');
      else if (now - awake > Limit.asleep) this.release('bystanders');
      if (isCancelled?.()) this.givenUp = { kind: 'cancelled' };
      else if (now - started > Limit.call) this.givenUp = { kind: 'timedOut', seconds: Limit.call / 1000 };
      return this.givenUp !== undefined;
    });
    if (this.isOver) return;
    this.abort(evaluation);
    const aborted = performance.now();
    this.runUntil((now) => now - aborted > Limit.abort);
  }

  private abort(evaluation: CorEval): void {
    this.whileHeld(() => evaluation.abort());
  }

  private release(freedom: Freedom): void {
    if (this.others.freedom !== freedom) this.whileHeld(() => this.others.release(freedom));
  }

  /** Lets the program run until the call is over, or `isEnough`. */
  private runUntil(isEnough: (now: number) => boolean): void {
    while (!this.isOver) {
      if (this.pump.isHolding) {
        this.others.holdArrivals();
        this.pump.release();
      }
      this.pump.take(pollInterval);
      if (!this.isOver && isEnough(performance.now())) return;
    }
  }

  private whileHeld(action: () => void): void {
    this.hold();
    if (!this.isOver) action();
  }

  private hold(): void {
    if (!this.pump.isHolding && !this.pump.hasEnded) this.pump.hold();
    this.pump.take();
    this.pump.drain();
  }

  /** Leaves the program held, with no thread frozen. */
  private settle(): void {
    const { others, stop, run } = this;
    this.hold();
    if (this.pump.hasEnded) return;
    others.thawAll();
    run.target.forget();
    for (const thread of others.moved) {
      thread.moved();
      stop?.forgetFramesOf(thread);
    }
    if (!stop || others.moved.size === 0) return;
    run.emit({ kind: 'output', source: 'notice', text: `${callNotes.othersRan(this.request.name)}\n` });
  }
}
