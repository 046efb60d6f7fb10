// The runtime's stepper follows a thread. So across an await, a step is handed to breakpoints that follow the call, and
// when the call ends, to those that follow whoever gets its result.
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { wholeRange } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { AsyncCall, AsyncEvent, AsyncMethod, AsyncReport, AsyncWatch, ResultSink } from '../async/model';
import { asyncCallOf, asyncMethodOf, dispatchOf, isDispatcher } from '../async/models';
import { sinkOf } from '../async/waiters';
import { type Consumption, watchForConsumer } from './late-awaiters';
import { arrived, type Moves, type Outcome } from './moves';
import { Origin } from './origin';
import type { SteppingParts } from './parts';
import type { ReturnValues } from './return-values';
import type { StepFilter } from './step-filter';
import { dispatcherBelow, isResumed, type Successor, successorOf } from './successor';
import { type Unwinding, watchFinallyBlocks } from './unwinding';

export class AsyncStep implements Disposable {
  /** The frame in which an ending call's awaiters run, while the step looks for a callback from a library among them. */
  searchEnd: Address | undefined;
  private watch: AsyncWatch | undefined;
  /** For a consumer of the result, or a finally block on the way of an exception. */
  private readonly otherWatches: Disposable[] = [];
  /** The method of a call that is returning to its caller without having had to wait. */
  private returning: MethodDef | undefined;

  constructor(
    private readonly parts: SteppingParts,
    private readonly step: Moves,
    private readonly filter: StepFilter,
    private readonly returnValues: ReturnValues,
  ) {}

  concerns(module: Module): boolean {
    return this.watch?.method.module === module;
  }

  moduleEdited(module: Module): void {
    if (this.concerns(module)) this.watch?.renew?.();
  }

  /** Starts to follow the async call that the frame runs, if it runs one, in place of any other. */
  follow(frame: Frame): AsyncWatch | undefined {
    const method = asyncMethodOf(frame);
    if (!method) return undefined;
    const isSame = this.watch?.method === method && this.watch.isRunBy(frame) !== false;
    const watch = (isSame && this.watch) || this.startWatch(method, asyncCallOf(this.parts.target, frame));
    watch.whileRunningIn(frame);
    return watch;
  }

  onEvent(event: AsyncEvent, thread: Thread, frame: Frame): Outcome {
    const { step } = this;
    step.endLeg();
    this.searchEnd = undefined;
    if (event === 'resumes') {
      this.filter.origin = new Origin(frame);
      return step.kind === 'out' ? void this.follow(frame) : step.cross(thread, frame);
    }
    this.returnValues.leaveFrame();
    if (event !== 'yields') return this.passOn(thread, frame, event === 'throws');
    const afterReturn = this.watch?.whileSuspended(frame);
    if (afterReturn) {
      const leg = step.startLeg(() => void afterReturn());
      leg.addStepper(frame, 'plain').stepOut();
    }
    return undefined;
  }

  /** For a stepper that has come to a statement of another call than the step's own. */
  arriveIn(thread: Thread, frame: Frame): Outcome {
    const callee = this.returning;
    this.returning = undefined;
    return callee ? this.arriveAtAwait(thread, frame, callee) : arrived;
  }

  /** Whoever is resumed, as against called back, is left to the watch. */
  endsSearch(thread: Thread, frame: Frame): boolean {
    const { searchEnd } = this;
    // A dispatcher goes on to resume the library's call.
    if (searchEnd === undefined || (isDispatcher(frame) && frame.stackAddress <= searchEnd)) return false;
    return frame.stackAddress >= searchEnd || (this.filter.isShown(frame) && isResumed(thread, frame));
  }

  /** The way out may lead into a library's resumed call, and on to a call of the user's that no stepper sees resume. */
  watchAwaiterBelow(thread: Thread, frame: Frame): void {
    const below = this.watch ? undefined : dispatcherBelow(thread, frame, (caller) => this.filter.isShown(caller));
    const next = below && this.successorOf(thread, below, this.sequelIn(below));
    if (next?.kind === 'awaiter') this.waitFor(next.call, false);
  }

  /** Stops following a call whose frame a catch further out is about to unwind, and gives that frame. */
  abandonFor(thread: Thread, catcher: Address): Frame | undefined {
    const frame = this.watch?.unwoundBy(thread, catcher);
    if (frame) this.endWatch();
    return frame;
  }

  /** Whether the exception ends the call that the step is in, or waits for. */
  isEndedBy({ thread, dispatcher, frames, skipped }: Unwinding): boolean {
    const { watch, filter } = this;
    if (watch?.isAmong(skipped) || watch?.unwoundBy(thread, dispatcher.stackAddress)) return true;
    if (!this.step.leg?.runsOn(thread) || this.searchEnd !== undefined) return false;
    const leavesOrigin = filter.origin?.isUnwoundBy(dispatcher.stackAddress) ?? true;
    return leavesOrigin && frames.some((frame) => filter.isShown(frame));
  }

  /** To the next finally block that is shown, or else to whoever gets the exception. */
  followException({ thread, dispatcher, frames, sink }: Unwinding): Outcome {
    const { step, filter } = this;
    const shown = step.kind === 'out' ? [] : frames.filter((frame) => filter.isShown(frame));
    step.endLeg();
    this.returnValues.leaveFrame();
    filter.origin?.end();
    this.passOn(thread, dispatcher, true, sink);
    const onHit = (hit: Thread): Outcome => {
      if (hit !== thread) return undefined;
      step.endLeg();
      this.endWatch();
      return step.land(thread, 'handler');
    };
    this.otherWatches.push(watchFinallyBlocks(this.parts.boundBreakpoints, shown, { onHit }));
    return undefined;
  }

  [Symbol.dispose](): void {
    this.endWatch();
  }

  /** Goes on in whoever gets the result of the async call that is ending, or of what a dispatcher has run. */
  private passOn(thread: Thread, frame: Frame, threw: boolean, sink = this.sequelIn(frame)): Outcome {
    const { step } = this;
    const next = this.successorOf(thread, frame, sink);
    this.endWatch();
    step.endCall(frame);
    const method = asyncMethodOf(frame);
    const isShown = this.filter.isShown(frame);
    const returnsToNone =
      next.kind === 'caller' && next.thread === thread && !this.filter.firstShownOf(thread.callersOf(frame));
    if (next.kind === 'unawaited' || returnsToNone) step.onLeft(threw);
    if (next.kind === 'caller') {
      if (next.thread === thread && !threw) this.returning = method?.declared;
      if (next.thread === thread && step.kind !== 'out') return isShown ? step.skip(thread, frame) : step.leave(thread);
      const [innermost] = next.from ? [next.from] : next.thread.frames();
      return innermost && step.stepOut(next.thread, innermost);
    }
    if (step.kind === 'out') step.kind = 'over';
    if (next.kind === 'awaiter') this.waitFor(next.call, threw);
    else
      this.otherWatches.push(
        watchForConsumer(this.parts, next.sinks, (consumption) => this.goToConsumer(consumption, threw)),
      );

    if (!method || step.kind !== 'in' || (isShown && !next.isAwaitedByLibrary)) return undefined;
    const resumer = method.resumerOf(thread, frame);
    this.searchEnd = resumer.stackAddress;
    return isShown && resumer === frame ? step.runThrough(frame, wholeRange(frame)) : step.leave(thread);
  }

  /** An exception is thrown again at the await, and the step goes where that leads. */
  private waitFor(awaiter: AsyncCall, threw: boolean): void {
    const onResume: AsyncReport = (_, thread, frame) => this.arriveAtAwait(thread, frame);
    this.startWatch(awaiter.method, awaiter, threw ? undefined : onResume).whileSuspended();
  }

  /** The step ends in the awaiting call, once that has its variables and the result. */
  private arriveAtAwait(thread: Thread, frame: Frame, callee?: MethodDef): Outcome {
    const rest = asyncMethodOf(frame)?.restOfAwait(frame, callee);
    if (!rest) return arrived;
    this.endWatch();
    return this.step.cross(thread, frame, rest);
  }

  /** `inner` is what `consumer` has called to get the result. */
  private goToConsumer({ thread, consumer, inner }: Consumption, threw: boolean): Outcome {
    this.endWatch();
    if (!this.filter.canStopIn(consumer.module, consumer.definition)) return this.passOn(thread, consumer, threw);
    if (threw) return this.step.stepOut(thread, inner);
    this.returnValues.watch(consumer);
    // What follows an await is hidden code, which would otherwise be crossed.
    const leg = this.step.startLeg(() => arrived);
    leg.addStepper(inner, 'plain').stepOut();
    return undefined;
  }

  private sequelIn(frame: Frame): ResultSink | undefined {
    const { target } = this.parts;
    const call = asyncCallOf(target, frame);
    return attempt(() => (call ? sinkOf(call) : dispatchOf(target, frame)?.sink));
  }

  private successorOf(thread: Thread, frame: Frame, sink: ResultSink | undefined): Successor {
    const isWanted = ({ module, body }: AsyncMethod): boolean => this.filter.canStopIn(module, body);
    return successorOf(this.parts.target, { thread, frame }, sink, isWanted);
  }

  private startWatch(
    method: AsyncMethod,
    call: AsyncCall | undefined,
    report: AsyncReport = this.onEvent.bind(this),
  ): AsyncWatch {
    this.endWatch();
    this.parts.decompiler.decompile(method.module, method.body);
    return (this.watch = method.watch(this.parts, call, report));
  }

  private endWatch(): void {
    this.watch?.[Symbol.dispose]();
    this.watch = undefined;
    disposeAll(this.otherWatches.splice(0));
    this.searchEnd = undefined;
  }
}
