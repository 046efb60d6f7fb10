import { disposeAll } from '../../cordebug/com';
import { CallUnderWay, cannotMoveStuck } from '../../errors/calls';
import { attempt, reported } from '../../errors/failure';
import { notStopped, programEnded } from '../../errors/run-control';
import { Deferred } from '../../launch/deferred';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Emit, StopReason } from '../messages/events';
import { Bursts } from './bursts';
import type { CallbackPump } from './callback-pump';
import { detachFrom } from './detach';
import type { EventHandler } from './event-handler';
import { pauseReason, threadToPause } from './pause';
import { Stop } from './stop';
import type { ThreadEvents } from './thread-events';

type RunState =
  /** The runtime has no thread yet, or no core library. A pause that is asked for now waits for both. */
  | { kind: 'starting'; pauseWanted: boolean }
  | { kind: 'running' }
  /** `later` is what the stop's thread has reported beyond the cause of the stop. */
  | { kind: 'stopped'; stop: Stop; later?: ThreadEvents }
  /** A func-eval runs, during a stop or for a breakpoint's condition or log message. */
  | { kind: 'evaluating' }
  | { kind: 'ended' };

/**
 * Decides when the program runs. Threads' events are handled one by one, so of many hits at once each gets its own
 * stop.
 */
export class RunControl {
  private state: RunState = { kind: 'starting', pauseWanted: false };
  private readonly start = new Deferred();
  private readonly bursts: Bursts;
  private exiting: Thread | undefined;
  private lateDetach: Deferred<void> | undefined;

  constructor(
    private readonly target: Target,
    private readonly pump: CallbackPump,
    private readonly handlers: readonly EventHandler[],
    private readonly emit: Emit,
  ) {
    this.bursts = new Bursts(pump);
  }

  get kind(): RunState['kind'] {
    return this.state.kind;
  }

  get hasEnded(): boolean {
    return this.state.kind === 'ended';
  }

  get currentStop(): Stop | undefined {
    return this.state.kind === 'stopped' ? this.state.stop : undefined;
  }

  /** Those that stand where a breakpoint or a step has brought them, whether their stop is this one or still to come. */
  get standingThreads(): Thread[] {
    const { currentStop: stop, pump } = this;
    const waiting = pump.pending.filter(({ exceptions }) => exceptions.length === 0).map(({ thread }) => thread);
    return [...new Set([...(stop?.isPlaced(stop.thread) ? [stop.thread] : []), ...waiting])];
  }

  /** Fails unless the program is stopped. */
  get stop(): Stop {
    if (this.state.kind === 'stopped') return this.state.stop;
    throw this.state.kind === 'ended' ? programEnded() : notStopped();
  }

  /** To be called when a callback has been queued. One can come during a stop too: it was on its way. */
  wake(): void {
    this.runOn(() => {
      if (!this.pump.take()) return;
      if (this.lateDetach) return this.leaveIfFree();
      this.bursts.run(() => {
        this.advance();
        return this.kind === 'running';
      });
    });
  }

  resume(): void {
    const { stop, pump } = this;
    // A thread that has been moved into new code meanwhile has reported its place anew.
    const isOutdated = pump.pending.some(({ thread }) => thread === stop.thread);
    const later = this.state.kind === 'stopped' && !isOutdated ? this.state.later?.move() : undefined;
    if (later) pump.pending.unshift(later);
    stop[Symbol.dispose]();
    this.state = { kind: 'running' };
    this.runOn(() => this.advance());
  }

  pause(threadId: number | undefined): void {
    if (this.state.kind === 'ended') throw programEnded();
    if (this.state.kind === 'starting') this.state.pauseWanted = true;
    if (this.state.kind !== 'running') return;
    this.pump.synchronize();
    this.pump.unblock();
    this.advance(() => threadToPause(this.target, threadId));
  }

  /** Replaces the stop after the thread has been moved. */
  restop(thread: Thread, reason: StopReason): void {
    this.stop[Symbol.dispose]();
    this.target.forget();
    this.enter(thread, reason);
  }

  /**
   * A thread that was in the runtime's own code when the program was synchronized can come to block the debugger later.
   */
  unblock(): void {
    this.untilEnded(() => {
      const moved = this.pump.unblock();
      if (this.state.kind === 'stopped') for (const thread of moved) this.state.stop.forgetFramesOf(thread);
    });
  }

  /** Synchronizes a running program and resumes it, so that the handlers get their `resuming`. */
  interrupt(): void {
    if (this.kind === 'running') this.runOn(() => this.whileSynchronized(() => undefined));
  }

  /** For what the runtime allows only while the program stands still. */
  whileSynchronized<T>(action: () => T): T {
    const runs = this.state.kind === 'running' && !this.pump.isSynchronized;
    if (runs) this.untilEnded(() => this.pump.synchronize());
    try {
      this.unblock();
      return action();
    } finally {
      if (runs) this.runOn(() => this.advance());
    }
  }

  /** The program is synchronized before `work`, which must leave it so unless it has ended. */
  lendToFuncEval<T>(work: (pump: CallbackPump, stop: Stop | undefined) => T): T {
    if (this.kind === 'evaluating') throw new CallUnderWay();
    this.unblock();
    const before = this.state;
    if (before.kind === 'ended') throw programEnded();
    const stop = before.kind === 'stopped' ? before.stop : undefined;
    for (const handler of this.handlers) handler.funcEvalStarting?.();
    this.state = { kind: 'evaluating' };
    try {
      return work(this.pump, stop);
    } finally {
      this.state = this.pump.hasEnded ? { kind: 'ended' } : before;
      if (this.pump.hasEnded) stop?.[Symbol.dispose]();
    }
  }

  /** Handles what another thread reports during a func-eval, if that is sure to be no stop. Otherwise it waits. */
  passesDuringFuncEval(events: ThreadEvents): boolean {
    if (events.steps.length > 0 || events.calledBreak || events.isRemapped) return false;
    return attempt(() => this.handlers.every((handler) => handler.passes?.(events) ?? true)) ?? false;
  }

  /** For what would move the thread within frames that lie under a func-eval that could not be aborted. */
  requireNotStuck(thread: Thread): void {
    if (this.pump.funcEvals.has(thread)) throw cannotMoveStuck(thread.id);
  }

  /**
   * Leaves the program running on its own, and tells whether it is free of us. The library refuses during a func-eval.
   */
  async detach(): Promise<boolean> {
    // A runtime that is left before it has a thread goes on waiting for its debugger.
    if (this.kind === 'starting') await this.start.promise;
    if (this.state.kind === 'ended') return true;
    this.leave();
    return this.pump.funcEvals.size === 0;
  }

  /** For after `detach`: keeps the program running until its stuck func-evals are over, and then detaches. */
  detachWhenFree(): Promise<void> {
    this.lateDetach ??= new Deferred();
    this.leaveIfFree();
    return this.lateDetach.promise;
  }

  /** The program's own work is done. The debugger detaches before this thread goes on, once no events are pending. */
  leaveAtExit(thread: Thread): void {
    // The library cannot detach while a func-eval is stuck.
    if (this.pump.funcEvals.size === 0) this.exiting = thread;
  }

  private leave(): void {
    if (this.state.kind === 'stopped') this.state.stop[Symbol.dispose]();
    this.state = { kind: 'ended' };
    this.untilEnded(() => detachFrom(this.target, this.pump, this.exiting));
  }

  private leaveIfFree(): void {
    const { pump } = this;
    pump.drain();
    disposeAll(pump.pending.splice(0));
    if (pump.funcEvals.size > 0) pump.release();
    else if (!pump.hasEnded) this.leave();
    if (pump.hasEnded) this.lateDetach?.resolve();
  }

  private advance(pausedThread?: () => Thread | undefined): void {
    if (this.isFree()) this.pump.drain();
    while (this.isFree() && this.pump.isSynchronized && this.pump.pending.length > 0) {
      this.pump.unblock();
      using events = this.pump.pending.shift();
      const earlier = events && this.firstReason(events, 'earlierReasonFor');
      const reason = earlier ?? (events && this.firstReason(events, 'stopReasonFor'));
      if (events && reason && this.isFree()) this.enter(events.thread, reason, earlier && events.move());
    }
    if (this.pump.hasEnded) this.state = { kind: 'ended' };
    if (!this.isFree()) return;
    if (this.exiting) return this.leave();

    const hasStarted = this.target.threads.size > 0 && this.target.modules.hasCore;
    const pauseWanted = hasStarted && this.state.kind === 'starting' && this.state.pauseWanted;
    if (hasStarted) this.state = { kind: 'running' };
    const thread = pauseWanted ? threadToPause(this.target, undefined) : pausedThread?.();
    if (thread) this.enter(thread, pauseReason(this.target, thread));
    else if (!this.pump.resume()) this.advance();
  }

  private isFree(): boolean {
    return !this.pump.hasEnded && (this.state.kind === 'running' || this.state.kind === 'starting');
  }

  private firstReason(events: ThreadEvents, hook: 'earlierReasonFor' | 'stopReasonFor'): StopReason | undefined {
    if (this.target.threads.get(events.thread.id) !== events.thread) return undefined;
    let first: StopReason | undefined;
    for (const handler of this.handlers) {
      try {
        const reason = handler[hook]?.(events);
        first ??= reason;
      } catch (error) {
        if (this.target.host.isEndToBlame(error)) throw error;
        // Better a stop that explains itself than a step that runs away.
        const description = reported(error).message;
        first ??= { kind: 'pause', description };
      }
    }
    return first;
  }

  private enter(thread: Thread, reason: StopReason, later?: ThreadEvents): void {
    const stop = new Stop(this.target, thread, reason, (frame, overlay) =>
      this.handlers.flatMap((handler) => handler.pseudoVariables?.(frame, overlay) ?? []),
    );
    this.state = { kind: 'stopped', stop, later: later && stop.own(later) };
    try {
      for (const handler of this.handlers) handler.stopped?.(stop);
    } finally {
      this.emit({ kind: 'stopped', threadId: thread.id, reason: stop.reason });
    }
  }

  /** For work that answers no request. Node drops what a wake throws, and the program would hang without a word. */
  private runOn(action: () => void): void {
    try {
      this.untilEnded(action);
    } catch (error) {
      const { message } = reported(error);
      const [thread] = this.isFree() && this.pump.isSynchronized ? this.target.threads.values() : [];
      if (thread) this.enter(thread, { kind: 'pause', description: message });
      else this.emit({ kind: 'output', source: 'notice', text: `${message}\n` });
    }
    if (this.state.kind !== 'starting') this.start.resolve();
  }

  /** The program can be killed at any moment. The runtime then reports its end, which is all there is to say. */
  private untilEnded(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!this.target.host.isEndToBlame(error)) throw error;
      this.state = { kind: 'ended' };
    }
  }
}
