// One step of the user's is any number of the runtime's: each StepComplete is only a proposal, and the step goes on from
// a prologue, from hidden code, from the middle of its own statement and from code that is not to be shown. Across an
// await, `AsyncStep` takes over.
import { disposeAll } from '../../cordebug/com';
import type { IlRange, StepReason } from '../../cordebug/stepper';
import { noManagedFrame } from '../../errors/run-control';
import type { MethodDef } from '../../metadata/definitions';
import { currentInstruction, currentRange, hasLoop, lambdasIn, wholeRange } from '../../target/call-sites';
import type { Frame, StackEntry } from '../../target/frame';
import { stateMachineStartedBy } from '../../target/generated-names';
import { instructionsIn } from '../../target/instructions';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { asyncMethodOf } from '../async/models';
import type { ThreadEvents } from '../control/thread-events';
import { AsyncStep } from './async-step';
import { EntryWatch } from './entry-watch';
import { Leg, type OnLegEnd } from './leg';
import { arrived, type Moves, type Outcome, type StepKind } from './moves';
import { Origin } from './origin';
import type { SteppingParts } from './parts';
import { PassedProperties } from './passed-properties';
import type { ReturnValues } from './return-values';
import { StepFilter } from './step-filter';
import type { StepInTarget } from './step-in-target';
import { addressOfCatch, type ComingCatch, unwindingTo } from './unwinding';

export type StepUnit = 'statement' | 'instruction';

/**
 * No stepper notices when a hidden method calls a library that is shown, so the step traces such a method call by call.
 * That costs milliseconds each, and a loop may make millions.
 */
const mostTracedLegs = 100;

const isPropertyOrOperator = ({ isSpecialName, name }: MethodDef): boolean =>
  isSpecialName && /(^|\.)(get|set|op)_[^.]+$/.test(name);

export class Step implements Moves, Disposable {
  leg: Leg | undefined;
  private readonly filter: StepFilter;
  private readonly async: AsyncStep;
  private readonly entries: EntryWatch;
  private readonly passed: PassedProperties;
  /** The frames in which it has run a statement, or hidden code. */
  private readonly crossed = new Set<Address>();
  private tracedLegs = 0;
  /** While a call that the step can end in goes over to new code, where the runtime's steppers do not follow. */
  private remap: { thread: Thread; isOrigin: boolean } | undefined;

  constructor(
    private readonly parts: SteppingParts,
    public kind: StepKind,
    private readonly unit: StepUnit,
    private readonly returnValues: ReturnValues,
    /** Of the exception that a thread is unwinding for. */
    private readonly catchAheadOf: (thread: Thread) => ComingCatch | undefined,
    readonly onLeft: Moves['onLeft'],
    private target?: StepInTarget,
  ) {
    this.filter = new StepFilter(parts);
    this.async = new AsyncStep(parts, this, this.filter, returnValues);
    this.entries = new EntryWatch(parts.boundBreakpoints);
    this.passed = new PassedProperties(parts.userCode);
    if (target) this.filter.chosen = 'any';
  }

  begin(thread: Thread): void {
    const { top } = thread;
    // A breakpoint can stop in a method that steps keep out of. Once there, the user may step through it.
    const isShown = top?.statement || this.unit === 'instruction';
    const frame =
      top && isShown && this.parts.control.stop.isPlaced(thread) ? top : this.filter.firstShownOf(thread.frames());
    if (frame) this.parts.decompiler.decompile(frame.module, frame.definition);
    this.filter.origin = frame && new Origin(frame);
    // From a pause in a library, the way out leads to the statement after the user's call.
    if (frame && frame.depth > 0 && this.kind === 'out') this.kind = 'over';
    if (!frame) this.leave(thread);
    else if (this.kind !== 'out') this.cross(thread, frame);
    else if (!this.async.follow(frame)) this.stepOut(thread, frame);
    else if (frame.native().isChild) this.beforeCatch(this.catchAheadOf(thread));
  }

  remapping(thread: Thread, frame: Frame): void {
    const { origin } = this.filter;
    if (this.leg?.runsOn(thread) && !origin?.precedes(frame))
      this.remap = { thread, isOrigin: !!origin?.isCallOf(frame) };
  }

  moduleEdited(module: Module): void {
    this.async.moduleEdited(module);
  }

  stopReasonFor(events: ThreadEvents): Outcome {
    const { leg, remap } = this;
    const landed = events.isRemapped && remap?.thread === events.thread ? events.thread.top : undefined;
    if (landed) this.remap = undefined;
    if (landed && remap?.isOrigin) this.filter.origin = new Origin(landed);
    const reason = landed ? 'normal' : leg?.endIn(events);
    if (!leg || !reason) return undefined;
    this.endLeg();
    return leg.onEnd(events.thread, reason);
  }

  /** The runtime may lose a step over or in whose frame is unwound by a catch that is not shown. A step out survives. */
  beforeCatch(coming: ComingCatch | undefined): void {
    if (!coming) return;
    const { thread, site } = coming;
    const unwinding = unwindingTo(this.parts.target, coming);
    if (unwinding && this.async.isEndedBy(unwinding)) return void this.async.followException(unwinding);
    const catcher = addressOfCatch(this.parts.target, coming);
    if (catcher === undefined) return;
    const left = this.async.abandonFor(thread, catcher);
    if (left && !this.leg) return void this.stepOut(thread, left);

    const { leg, filter } = this;
    const { origin } = filter;
    if (!leg || origin?.threadId !== thread.id || (site && filter.canStopIn(site.module, site.definition))) return;
    const frame = origin.isUnwoundBy(catcher) ? filter.firstShownOf(thread.frames()) : undefined;
    if (!frame || frame.stackAddress >= catcher) return;
    if (!thread.findFrame((outer) => outer.stackAddress >= catcher && filter.isShown(outer))) this.onLeft(true);
    this.endCall(frame);
    this.addStepOut(leg, thread, frame);
  }

  /** Whether the thread is still in the statement that the step started from. */
  isInOrigin({ top }: Thread): boolean {
    return !!top && !!this.filter.origin?.isCallOf(top) && top.statement === this.filter.origin.statement;
  }

  concerns(module: Module): boolean {
    return this.async.concerns(module) || this.filter.origin?.module === module;
  }

  [Symbol.dispose](): void {
    this.endLeg();
    disposeAll([this.async, this.entries, this.passed]);
  }

  /** Decides what to make of the place where a stepper has ended. */
  land(thread: Thread, reason: StepReason): Outcome {
    const frame = thread.top;
    if (frame && this.async.endsSearch(thread, frame)) return undefined;
    if (!frame || !this.filter.canStopIn(frame.module, frame.definition) || this.hasMissedStartOf(frame, reason)) {
      if (frame) this.expectAsyncBody(thread, frame);
      if (frame && reason === 'call') this.noteSetUp(thread.frame(1));
      return this.leave(thread);
    }
    const { origin } = this.filter;
    const { decompiler } = this.parts;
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
    if (!isOriginCall) return this.async.arriveIn(thread, frame);
    // The code of a decompiled statement can be entered in its middle, as the decompiler has rearranged the branches.
    if (!frame.module.pdb && point !== origin?.statement) return arrived;
    const isAtStart = frame.offset === point.offset && frame.mapping === 'exact';
    return isAtStart && !origin?.continuesAt(point) ? arrived : this.cross(thread, frame);
  }

  /** The framework can call a library unnoticed. A step that merely comes back into such a call does not end there. */
  private hasMissedStartOf(frame: Frame, reason: StepReason): boolean {
    return reason === 'return' && !!this.filter.origin?.precedes(frame) && !this.crossed.has(frame.stackAddress);
  }

  /** Before its first statement, a runtime-async method calls the framework from code that no stepper stops in. */
  private noteSetUp(caller: StackEntry | undefined): void {
    if (caller?.kind === 'managed' && caller.mapping === 'none') this.crossed.add(caller.stackAddress);
  }

  private expectAsyncBody(thread: Thread, frame: Frame): void {
    const { module, definition } = frame;
    if (this.kind !== 'in' || frame.offset > 0 || this.parts.userCode.isDebuggable(module)) return;
    if (!this.filter.canEnter(module)) return;
    const machine = stateMachineStartedBy(module, definition);
    if (machine?.kind !== 'async' || !this.filter.canStopIn(module, machine.moveNext)) return;
    if (this.isUnwantedCallee(thread, frame)) return;
    this.parts.decompiler.decompile(module, definition);
    this.entries.add(thread, module, definition);
  }

  private expectLambdas(thread: Thread, frame: Frame): void {
    if (this.target || this.filter.hasJmcStatus(frame)) return;
    for (const lambda of lambdasIn(frame.module, frame.definition)) this.entries.add(thread, frame.module, lambda);
  }

  private isUnwantedCallee(thread: Thread, frame: Frame): boolean {
    const { filter, target } = this;
    const { origin } = filter;
    if (!origin?.precedes(frame)) return false;
    if (!target) return this.parts.settings.enableStepFiltering && isPropertyOrOperator(frame.definition);
    const caller = [...thread.frames(1)].find((outer) => origin.isCallOf(outer));
    if (caller && !target.isEntered(caller, frame)) return true;
    this.target = undefined;
    filter.chosen = frame.module;
    filter.origin = undefined;
    return false;
  }

  /** Runs to the end of the sequence point, or the instruction, that the frame is in. */
  cross(thread: Thread, frame: Frame, range = this.rangeAt(frame)): Outcome {
    const event = this.async.follow(frame)?.eventAt(frame);
    if (event && event !== 'resumes') return this.async.onEvent(event, thread, frame);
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
  runThrough(frame: Frame, range: IlRange): Outcome {
    const exit = frame.native().isChild && this.parts.handlerExits.needCare ? /^(leave|endf)/ : /^ret$/;
    const returns = instructionsIn(frame.module, frame.definition, range).some(({ name }) => exit.test(name));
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
      const unwinding = coming && unwindingTo(this.parts.target, coming);
      if (unwinding) return this.async.followException(unwinding);
      this.parts.handlerExits.leave(thread);
    } else {
      this.endCall(frame);
      this.watchCaller(thread, frame);
      if (!asyncMethodOf(frame) && !this.filter.firstShownOf(thread.callersOf(frame))) this.onLeft(false);
    }
    this.startLeg()
      .addStepper(frame, this.filter.stepperFor(frame))
      .stepThrough([], this.kind === 'in');
    return undefined;
  }

  /** To the nearest caller that is shown, past any callback. */
  stepOut(thread: Thread, frame: Frame): Outcome {
    this.addStepOut(this.startLegOutOf(thread, frame, 'stepOut'), thread, frame);
    return undefined;
  }

  private addStepOut(leg: Leg, thread: Thread, frame: Frame): void {
    this.watchCaller(thread, frame);
    const caller = this.filter.firstShownOf(thread.callersOf(frame));
    leg.addStepper(frame, caller ? this.filter.stepperFor(caller) : 'justMyCode').stepOut();
  }

  private passCallee(thread: Thread, frame: Frame): Outcome {
    if (this.target) return this.stepOut(thread, frame);
    this.passed.add(frame);
    return this.skip(thread, frame);
  }

  /** Passes the rest of one call. If a library has made it, that may go on to call the user's code. */
  skip(thread: Thread, frame: Frame): Outcome {
    this.watchCaller(thread, frame);
    this.startLegOutOf(thread, frame, 'skip').addStepper(frame, 'plain').stepOut();
    return undefined;
  }

  /** Gets out of code that is not shown: into code that it calls and that is, or back to the caller. */
  leave(thread: Thread): Outcome {
    const { filter } = this;
    const [frame] = thread.frames();
    if (!frame) throw noManagedFrame(thread.id);
    if (frame.depth > 0 && filter.isShown(frame)) return this.cross(thread, frame);
    if (!filter.hasJmcStatus(frame)) this.parts.userCode.exclude(frame.module, frame.definition);
    const traces = this.kind === 'in' && !this.target && this.tracedLegs < mostTracedLegs && filter.admitsNonUserCode;
    const isTraced = ({ module }: Frame): boolean => traces && filter.canEnter(module);
    if (isTraced(frame) && frame.mapping !== 'epilogue') {
      this.tracedLegs++;
      // A stepper goes through a range by single instructions, so a loop must count against the limit too.
      return this.runThrough(frame, hasLoop(frame) ? currentInstruction(frame) : wholeRange(frame));
    }

    this.async.watchAwaiterBelow(thread, frame);
    const leg = this.startLeg();
    const { searchEnd = Infinity } = this.async;
    const last = searchEnd < Infinity && thread.findFrame(({ stackAddress }) => stackAddress >= searchEnd);
    if (last) leg.addStepper(last, 'plain').stepOut();
    let inner = frame;
    for (const caller of thread.callersOf(frame)) {
      if (filter.hasJmcStatus(caller)) break;
      if (filter.isShown(caller) || isTraced(caller)) {
        if (this.kind !== 'out') this.expectLambdas(thread, caller);
        leg.addStepper(inner, 'plain').stepOut();
        break;
      }
      inner = caller;
    }
    // Only the runtime's Just My Code stepper notices callbacks, and it passes over all but user code.
    if (this.kind !== 'out') leg.addStepper(frame, 'justMyCode').stepThrough([], true);
    // Before .NET 10, one that starts at a tail call never finds its way back.
    leg.addStepper(frame, 'justMyCode').stepOut();
    return undefined;
  }

  endCall(frame: Frame): void {
    const { origin } = this.filter;
    if (origin?.precedes(frame)) return;
    origin?.end();
    this.returnValues.forget();
  }

  private watchCaller(thread: Thread, frame: Frame): void {
    const [caller] = thread.callersOf(frame);
    if (caller) this.returnValues.watch(caller);
    this.async.watchAwaiterBelow(thread, frame);
  }

  startLeg(onEnd: OnLegEnd = (thread, reason) => this.land(thread, reason)): Leg {
    this.endLeg();
    return (this.leg = new Leg(this.parts, onEnd));
  }

  /** The runtime can end a step out in a catch or finally block of the very call that it is to leave. */
  private startLegOutOf(thread: Thread, frame: Frame, again: 'stepOut' | 'skip'): Leg {
    const callerOf = (inner: Frame): number => thread.addressOfCaller(inner) ?? Infinity;
    const caller = callerOf(frame);
    return this.startLeg((_, reason) => {
      const { top } = thread;
      const isInside = top?.native().isChild && top.definition === frame.definition && callerOf(top) === caller;
      return isInside ? this[again](thread, top) : this.land(thread, reason);
    });
  }

  endLeg(): void {
    this.leg?.[Symbol.dispose]();
    this.leg = undefined;
  }
}
