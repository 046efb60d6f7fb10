// One step of the user's is any number of the runtime's: each StepComplete is only a proposal, and the step goes on from
// a prologue, from hidden code, from the middle of its own statement and from code that is not to be shown. The runtime's
// stepper follows a thread, so across an await the step is handed to breakpoints that follow the call (AsyncWatch).
import { disposeAll } from '../../cordebug/com';
import type { IlRange, StepReason } from '../../cordebug/stepper';
import { attempt } from '../../errors/failure';
import { noManagedFrame } from '../../errors/run';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import { stateMachineStartedBy } from '../../target/generated-names';
import { instructionsOf } from '../../target/instructions';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { AsyncCall, AsyncEvent, AsyncMethod, AsyncReport, AsyncWatch, Sequel } from '../async/model';
import { asyncCallOf, asyncMethodOf, dispatchOf } from '../async/models';
import { sequelOf } from '../async/waiters';
import type { StopReason } from '../events';
import { findFrame } from '../exceptions/throw-site';
import type { RunParts } from '../run-parts';
import { currentInstruction, currentRange, hasLoop, lambdasIn, wholeRange } from './call-sites';
import { EntryWatch } from './entry-watch';
import { Leg, type OnLegEnd } from './leg';
import { Origin } from './origin';
import { PassedProperties } from './passed-properties';
import type { ReturnValues } from './return-values';
import { StepFilter } from './step-filter';
import type { StepInTarget } from './step-in-target';
import { isResumed, successorOf } from './successor';
import { type Taking, watchForTaker } from './takers';
import { addressOfCatch, type ComingCatch, type Unwinding, unwindingTo, watchFinallyBlocks } from './unwinding';

export type StepKind = 'over' | 'in' | 'out';
export type StepUnit = 'statement' | 'instruction';

/** A reason to stop, or nothing where the step goes on. */
type Outcome = StopReason | undefined;

const arrived: StopReason = { kind: 'step' };

/**
 * No mark tells when an unshown method calls a library that is shown, so the step traces such a method call by call. That
 * costs milliseconds each, and a loop may make millions.
 */
const mostTracedLegs = 100;

const isPropertyOrOperator = ({ isSpecialName, name }: MethodDef): boolean =>
  isSpecialName && /(^|\.)(get|set|op)_[^.]+$/.test(name);

export class Step implements Disposable {
  private readonly filter: StepFilter;
  private leg: Leg | undefined;
  private watch: AsyncWatch | undefined;
  /** For a taker of the result, or a finally block on the way of an exception. */
  private readonly otherWatches: Disposable[] = [];
  private readonly entries: EntryWatch;
  private readonly passed: PassedProperties;
  /** The frames in which it has run a statement, or hidden code. */
  private readonly crossed = new Set<Address>();
  private tracedLegs = 0;
  /** The frame of an async call that is ending, while the step looks for a callback from the library that awaits it. */
  private searchEnd: Address | undefined;
  /** The async method that is returning to its caller without having had to wait. */
  private returned: MethodDef | undefined;

  constructor(
    private readonly run: RunParts,
    private kind: StepKind,
    private readonly unit: StepUnit,
    private readonly returnValues: ReturnValues,
    /** Of the exception that a thread is unwinding for. */
    private readonly catchAheadOf: (thread: Thread) => ComingCatch | undefined,
    private target?: StepInTarget,
  ) {
    this.filter = new StepFilter(run);
    this.entries = new EntryWatch(run.planted);
    this.passed = new PassedProperties(run.userCode);
    if (target) this.filter.chosen = 'any';
  }

  begin(thread: Thread): void {
    const { top } = thread;
    // A breakpoint can stop in a method that steps keep out of. Once there, the user may step through it.
    const isShown = top?.statement || this.unit === 'instruction';
    const frame =
      top && isShown && this.run.control.stop.isPlaced(thread) ? top : this.filter.firstShownOf(thread.frames());
    if (frame) this.run.decompiler.decompile(frame.module, frame.definition);
    this.filter.origin = frame && new Origin(frame);
    // From a pause in a library, the way out leads to the statement after the user's call.
    if (frame && frame.depth > 0 && this.kind === 'out') this.kind = 'over';
    if (!frame) this.leave(thread);
    else if (this.kind !== 'out') this.cross(thread, frame);
    else if (!this.follow(frame)) this.stepOut(thread, frame);
  }

  judge(arrival: Arrival): Outcome {
    const { leg } = this;
    const reason = leg?.endIn(arrival);
    if (!leg || !reason) return undefined;
    this.endLeg();
    return leg.onEnd(arrival.thread, reason);
  }

  /** The runtime may lose a step over or in whose frame is unwound by a catch that is not shown. A step out survives. */
  beforeCatch(coming: ComingCatch): void {
    const { thread, site } = coming;
    const unwinding = unwindingTo(this.run.target, coming);
    if (unwinding && this.isEndedBy(unwinding)) return void this.followException(unwinding);
    const catcher = addressOfCatch(this.run.target, coming);
    if (catcher === undefined) return;
    const left = this.watch?.unwoundBy(thread, catcher);
    if (left) this.endWatch();
    if (left && !this.leg) return void this.stepOut(thread, left);

    const { leg, filter } = this;
    const { origin } = filter;
    if (!leg || origin?.threadId !== thread.id || (site && filter.canStopIn(site.module, site.definition))) return;
    const frame = origin.isUnwoundBy(catcher) ? filter.firstShownOf(thread.frames()) : undefined;
    if (!frame || frame.stackAddress >= catcher) return;
    this.endCall(frame);
    this.addStepOut(leg, thread, frame);
  }

  /** Whether the thread is still in the statement that the step started from. */
  isInOrigin({ top }: Thread): boolean {
    return !!top && !!this.filter.origin?.isCallOf(top) && top.statement === this.filter.origin.statement;
  }

  concerns(module: Module): boolean {
    return this.watch?.method.module === module || this.filter.origin?.module === module;
  }

  [Symbol.dispose](): void {
    this.endLeg();
    this.endWatch();
    disposeAll([this.entries, this.passed]);
  }

  /** Decides what to make of the place where a stepper has ended. */
  private land(thread: Thread, reason: StepReason): Outcome {
    const frame = thread.top;
    if (frame && this.endsSearch(thread, frame)) return undefined;
    if (!frame || !this.filter.canStopIn(frame.module, frame.definition) || this.hasMissedStartOf(frame, reason)) {
      if (frame) this.expectAsyncBody(thread, frame);
      return this.leave(thread);
    }
    const { origin } = this.filter;
    const { decompiler } = this.run;
    const isOriginCall = origin?.isCallOf(frame) ?? false;
    if (frame.mapping === 'epilogue') return this.cross(thread, frame);
    if (!isOriginCall && this.isUnwantedCallee(thread, frame)) return this.passCallee(thread, frame);
    if (decompiler.isPending(frame.module, frame.definition)) {
      decompiler.decompile(frame.module, frame.definition);
      return this.land(thread, reason);
    }
    if (this.kind === 'out' && isOriginCall) return this.stepOut(thread, frame);
    if (this.kind === 'out') this.kind = 'over';
    if (frame.mapping === 'prologue') return this.cross(thread, frame);
    if (this.unit === 'instruction')
      return isOriginCall && frame.offset === origin?.offset ? this.cross(thread, frame) : arrived;

    const point = pointCovering(frame.points, frame.offset);
    if (!point || point.hidden) return this.cross(thread, frame);
    const { returned } = this;
    this.returned = undefined;
    if (!isOriginCall) return returned ? this.arriveAtAwait(thread, frame, returned) : arrived;
    // The code of a decompiled statement can be entered in its middle, as the decompiler has rearranged the branches.
    if (!frame.module.pdb && point !== origin?.statement) return arrived;
    const isAtStart = frame.offset === point.offset && frame.mapping === 'exact';
    return isAtStart && !origin?.continuesAt(point) ? arrived : this.cross(thread, frame);
  }

  /** Whoever is resumed, as against called back, is left to the watch. */
  private endsSearch(thread: Thread, frame: Frame): boolean {
    if (this.searchEnd === undefined) return false;
    return frame.stackAddress >= this.searchEnd || (this.filter.isShown(frame) && isResumed(thread, frame));
  }

  /** The framework can call a library unnoticed. A step that merely comes back into such a call does not end there. */
  private hasMissedStartOf(frame: Frame, reason: StepReason): boolean {
    return reason === 'return' && !!this.filter.origin?.precedes(frame) && !this.crossed.has(frame.stackAddress);
  }

  private expectAsyncBody(thread: Thread, frame: Frame): void {
    const { module, definition } = frame;
    if (this.kind !== 'in' || frame.offset > 0 || this.run.userCode.isDebuggable(module)) return;
    if (!this.filter.canEnter(module)) return;
    const machine = stateMachineStartedBy(module, definition);
    if (machine?.kind !== 'async' || !this.filter.canStopIn(module, machine.moveNext)) return;
    if (this.isUnwantedCallee(thread, frame)) return;
    this.run.decompiler.decompile(module, definition);
    this.entries.add(thread, module, definition);
  }

  private expectLambdas(thread: Thread, frame: Frame): void {
    if (this.target || this.filter.isMarked(frame)) return;
    for (const lambda of lambdasIn(frame.module, frame.definition)) this.entries.add(thread, frame.module, lambda);
  }

  private isUnwantedCallee(thread: Thread, frame: Frame): boolean {
    const { filter, target } = this;
    const { origin } = filter;
    if (!origin?.precedes(frame)) return false;
    if (!target) return this.run.settings.enableStepFiltering && isPropertyOrOperator(frame.definition);
    const caller = [...thread.frames(1)].find((outer) => origin.isCallOf(outer));
    if (caller && !target.isEntered(caller, frame)) return true;
    this.target = undefined;
    filter.chosen = frame.module;
    filter.origin = undefined;
    return false;
  }

  /** Runs to the end of the sequence point, or the instruction, that the frame is in. */
  private cross(thread: Thread, frame: Frame, range = this.rangeAt(frame)): Outcome {
    const event = this.follow(frame)?.eventAt(frame);
    if (event && event !== 'resumes') return this.onAsyncEvent(event, thread, frame);
    if (frame.mapping === 'epilogue') return this.depart(thread, frame);
    this.crossed.add(frame.stackAddress);
    this.returnValues.watch(frame);
    if (this.kind === 'in') this.expectLambdas(thread, frame);
    return this.runThrough(frame, range);
  }

  private rangeAt(frame: Frame): IlRange {
    return this.unit === 'instruction' ? currentInstruction(frame) : currentRange(frame);
  }

  /**
   * The runtime applies a range to any frame at the same place on the stack, and so would run through the next callback
   * that a library makes. No range may therefore outlast its call.
   */
  private runThrough(frame: Frame, range: IlRange): Outcome {
    const returns = instructionsOf(frame.module, frame.definition).some(
      ({ name, offset }) => name === 'ret' && range.start <= offset && offset < range.end,
    );
    const leg = this.startLeg();
    if (returns) leg.addStepper(frame, 'epilogue').stepThrough([range], false);
    if (!returns || this.kind === 'in')
      leg.addStepper(frame, this.filter.stepperFor(frame)).stepThrough([range], this.kind === 'in');
    return undefined;
  }

  /** From an epilogue to whatever runs next. */
  private depart(thread: Thread, frame: Frame): Outcome {
    if (frame.native().isChild) {
      const coming = this.catchAheadOf(thread);
      const unwinding = coming && unwindingTo(this.run.target, coming);
      if (unwinding) return this.followException(unwinding);
    } else {
      this.endCall(frame);
      this.watchCaller(thread, frame);
    }
    this.startLeg()
      .addStepper(frame, this.filter.stepperFor(frame))
      .stepThrough([], this.kind === 'in');
    return undefined;
  }

  /** To the nearest caller that is shown, past any callback. */
  private stepOut(thread: Thread, frame: Frame): Outcome {
    this.addStepOut(this.startLegOutOf(thread, frame, 'stepOut'), thread, frame);
    return undefined;
  }

  private addStepOut(leg: Leg, thread: Thread, frame: Frame): void {
    this.watchCaller(thread, frame);
    const caller = this.filter.firstShownOf(thread.callersOf(frame));
    leg.addStepper(frame, caller ? this.filter.stepperFor(caller) : 'marks').stepOut();
  }

  private passCallee(thread: Thread, frame: Frame): Outcome {
    if (this.target) return this.stepOut(thread, frame);
    this.passed.add(frame);
    return this.skip(thread, frame);
  }

  /** Passes the rest of one call. If a library has made it, that may go on to call the user's code. */
  private skip(thread: Thread, frame: Frame): Outcome {
    this.watchCaller(thread, frame);
    this.startLegOutOf(thread, frame, 'skip').addStepper(frame, 'plain').stepOut();
    return undefined;
  }

  /** Gets out of code that is not shown: into code that it calls and that is, or back to the caller. */
  private leave(thread: Thread): Outcome {
    const { filter } = this;
    const [frame] = thread.frames();
    if (!frame) throw noManagedFrame(thread.id);
    if (frame.depth > 0 && filter.isShown(frame)) return this.cross(thread, frame);
    if (!filter.isMarked(frame)) this.run.userCode.exclude(frame.module, frame.definition);
    const traces = this.kind === 'in' && !this.target && this.tracedLegs < mostTracedLegs && filter.admitsUnmarked;
    const isTraced = ({ module }: Frame): boolean => traces && filter.canEnter(module);
    if (isTraced(frame) && frame.mapping !== 'epilogue') {
      this.tracedLegs++;
      // A stepper goes through a range by single instructions, so a loop must count against the limit too.
      return this.runThrough(frame, hasLoop(frame) ? currentInstruction(frame) : wholeRange(frame));
    }

    const leg = this.startLeg();
    const { searchEnd = Infinity } = this;
    const last = searchEnd < Infinity && findFrame(thread, ({ stackAddress }) => stackAddress >= searchEnd);
    if (last) leg.addStepper(last, 'plain').stepOut();
    let inner = frame;
    for (const caller of thread.callersOf(frame)) {
      if (filter.isMarked(caller)) break;
      if (filter.isShown(caller) || isTraced(caller)) {
        if (this.kind !== 'out') this.expectLambdas(thread, caller);
        leg.addStepper(inner, 'plain').stepOut();
        break;
      }
      inner = caller;
    }
    // Only the runtime's Just My Code stepper notices callbacks, and it passes over all that is not marked.
    if (this.kind !== 'out') leg.addStepper(frame, 'marks').stepThrough([], true);
    // Before .NET 10, one that starts at a tail call never finds its way back.
    leg.addStepper(frame, 'marks').stepOut();
    return undefined;
  }

  /** Starts to follow the async call that the frame runs, if it runs one, in place of any other. */
  private follow(frame: Frame): AsyncWatch | undefined {
    const method = asyncMethodOf(frame);
    if (!method) return undefined;
    const isSame = this.watch?.method === method && this.watch.isRunBy(frame) !== false;
    const watch = (isSame && this.watch) || this.startWatch(method, asyncCallOf(this.run.target, frame));
    watch.whileRunningIn(frame);
    return watch;
  }

  private onAsyncEvent(event: AsyncEvent, thread: Thread, frame: Frame): Outcome {
    this.endLeg();
    this.searchEnd = undefined;
    if (event === 'resumes') {
      this.filter.origin = new Origin(frame);
      return this.kind === 'out' ? void this.follow(frame) : this.cross(thread, frame);
    }
    this.returnValues.leaveFrame();
    if (event !== 'yields') return this.passOn(thread, frame, event === 'throws');
    const afterReturn = this.watch?.whileSuspended(frame);
    if (afterReturn)
      this.startLeg(() => void afterReturn())
        .addStepper(frame, 'plain')
        .stepOut();
    return undefined;
  }

  /** Goes on in whoever gets the result of the async call that is ending, or of what a dispatcher has run. */
  private passOn(thread: Thread, frame: Frame, threw: boolean, sequel = this.sequelIn(frame)): Outcome {
    const { filter } = this;
    const isWanted = ({ module, body }: AsyncMethod): boolean => filter.canStopIn(module, body);
    const next = successorOf(this.run.target, { thread, frame }, sequel, isWanted);
    this.endWatch();
    this.endCall(frame);
    const isShown = filter.isShown(frame);
    if (next.kind === 'caller') {
      if (next.thread === thread && !threw) this.returned = asyncMethodOf(frame)?.declared;
      if (next.thread === thread && this.kind !== 'out') return isShown ? this.skip(thread, frame) : this.leave(thread);
      const [innermost] = next.from ? [next.from] : next.thread.frames();
      return innermost && this.stepOut(next.thread, innermost);
    }
    if (this.kind === 'out') this.kind = 'over';
    if (next.kind === 'unawaited') {
      this.otherWatches.push(watchForTaker(this.run, next.sequels, (taking) => this.goToTaker(taking, threw)));
    } else {
      // An exception is thrown again at the await, and the step goes where that leads.
      const onResume: AsyncReport | undefined = threw ? undefined : (_, ...at) => this.arriveAtAwait(...at);
      this.startWatch(next.call.method, next.call, onResume).whileSuspended();
    }
    const resumer = asyncMethodOf(frame)?.resumerOf(thread, frame);
    if (!resumer || this.kind !== 'in' || (isShown && !next.isAwaitedByLibrary)) return undefined;
    this.searchEnd = resumer.stackAddress;
    return isShown && resumer === frame ? this.runThrough(frame, wholeRange(frame)) : this.leave(thread);
  }

  private sequelIn(frame: Frame): Sequel | undefined {
    const { target } = this.run;
    const call = asyncCallOf(target, frame);
    return attempt(() => (call ? sequelOf(call) : dispatchOf(target, frame)?.sequel));
  }

  /** The step ends in the awaiting call, once that has its variables and the result. */
  private arriveAtAwait(thread: Thread, frame: Frame, callee?: MethodDef): Outcome {
    const rest = asyncMethodOf(frame)?.restOfAwait(frame, callee);
    if (!rest) return arrived;
    this.endWatch();
    return this.cross(thread, frame, rest);
  }

  /** `inner` is what `taker` has called to get the result. */
  private goToTaker({ thread, taker, inner }: Taking, threw: boolean): Outcome {
    this.endWatch();
    if (!this.filter.canStopIn(taker.module, taker.definition)) return this.passOn(thread, taker, threw);
    if (threw) return this.stepOut(thread, inner);
    this.returnValues.watch(taker);
    // What follows an await is hidden code, which would otherwise be crossed.
    this.startLeg(() => arrived)
      .addStepper(inner, 'plain')
      .stepOut();
    return undefined;
  }

  /** Whether the exception ends the call that the step is in, or waits for. */
  private isEndedBy({ thread, dispatcher, frames, skipped }: Unwinding): boolean {
    const { watch, filter } = this;
    if (watch?.isAmong(skipped) || watch?.unwoundBy(thread, dispatcher.stackAddress)) return true;
    if (!this.leg?.runsOn(thread) || this.searchEnd !== undefined) return false;
    return (
      filter.origin?.isUnwoundBy(dispatcher.stackAddress) !== false && frames.some((frame) => filter.isShown(frame))
    );
  }

  private followException({ thread, dispatcher, frames, sequel }: Unwinding): Outcome {
    const shown = this.kind === 'out' ? [] : frames.filter((frame) => this.filter.isShown(frame));
    this.endLeg();
    this.returnValues.leaveFrame();
    this.filter.origin?.end();
    this.passOn(thread, dispatcher, true, sequel);
    const onHit = (hit: Thread): Outcome => {
      if (hit !== thread) return undefined;
      this.endLeg();
      this.endWatch();
      return this.land(thread, 'handler');
    };
    this.otherWatches.push(watchFinallyBlocks(this.run.planted, shown, { onHit }));
    return undefined;
  }

  private endCall(frame: Frame): void {
    const { origin } = this.filter;
    if (origin?.precedes(frame)) return;
    origin?.end();
    this.returnValues.forget();
  }

  private watchCaller(thread: Thread, frame: Frame): void {
    const [caller] = thread.callersOf(frame);
    if (caller) this.returnValues.watch(caller);
  }

  private startLeg(onEnd: OnLegEnd = (thread, reason) => this.land(thread, reason)): Leg {
    this.endLeg();
    return (this.leg = new Leg(this.run, onEnd));
  }

  /** The runtime can end a step out in a catch or finally block of the very call that it is to leave. */
  private startLegOutOf(thread: Thread, frame: Frame, again: 'stepOut' | 'skip'): Leg {
    const callerOf = (inner: Frame): number => thread.callersOf(inner).next().value?.stackAddress ?? Infinity;
    const caller = callerOf(frame);
    return this.startLeg((_, reason) => {
      const { top } = thread;
      const isInside = top?.native().isChild && top.definition === frame.definition && callerOf(top) === caller;
      return isInside ? this[again](thread, top) : this.land(thread, reason);
    });
  }

  private endLeg(): void {
    this.leg?.[Symbol.dispose]();
    this.leg = undefined;
  }

  private startWatch(
    method: AsyncMethod,
    call: AsyncCall | undefined,
    report: AsyncReport = this.onAsyncEvent.bind(this),
  ): AsyncWatch {
    this.endWatch();
    this.run.decompiler.decompile(method.module, method.body);
    return (this.watch = method.watch(this.run, call, report));
  }

  private endWatch(): void {
    this.watch?.[Symbol.dispose]();
    this.watch = undefined;
    disposeAll(this.otherWatches.splice(0));
    this.searchEnd = undefined;
  }
}
