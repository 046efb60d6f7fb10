// One step of the user's is any number of the runtime's: each StepComplete is only a proposal, and the step goes on from
// a prologue, from hidden code, from the middle of its own statement and from code that is not to be shown. The runtime's
// stepper follows a thread, so across an await the step is handed to breakpoints that follow the call (AsyncWatch).
import { disposeAll } from '../../cordebug/com';
import type { CorStepper } from '../../cordebug/stepper';
import { noManagedFrame, unknownThread } from '../../errors/run';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import { stateMachineStartedBy } from '../../target/generated-names';
import { instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import type { Arrival, ExceptionNotice } from '../arrival';
import { entryOf } from '../breakpoints/method-entry';
import type { StopReason } from '../events';
import type { RunParts } from '../run-parts';
import type { AsyncCall } from '../stacks/waiters';
import { type AsyncEvent, AsyncWatch } from './async-watch';
import { asyncCallOf, CallIdentity } from './call-identity';
import { currentInstruction, currentRange, lambdasIn } from './call-sites';
import { Origin } from './origin';
import type { ReturnValues } from './return-values';
import type { StepInTarget } from './step-in-target';
import { successorOf } from './successor';
import { type Taking, watchForTaker } from './takers';

export type StepKind = 'over' | 'in' | 'out';
export type StepUnit = 'statement' | 'instruction';

/** The handler to which a thread is about to unwind. */
export interface ComingCatch {
  thread: Thread;
  site: NonNullable<ExceptionNotice['site']>;
}

/** A reason to stop, or nothing where the step goes on. */
type Outcome = StopReason | undefined;

const arrived: StopReason = { kind: 'step' };

const isAsync = ({ module, definition }: Frame): boolean => module.debugInfo.asyncInfo(definition.token) !== undefined;
const isPropertyOrOperator = ({ isSpecialName, name }: MethodDef): boolean =>
  isSpecialName && /(^|\.)(get|set|op)_[^.]+$/.test(name);

export class Step implements Disposable {
  private origin: Origin | undefined;
  private leg: { stepper: CorStepper; onComplete: (thread: Thread) => Outcome } | undefined;
  private watch: AsyncWatch | undefined;
  private takerWatch: Disposable | undefined;
  /** Breakpoints at bodies that the step may reach through the framework, where only marked code stops a stepper. */
  private readonly entries = new Map<MethodDef, Disposable>();
  /** Of the call that the user chose to step into. */
  private chosenModule: Module | undefined;

  constructor(
    private readonly run: RunParts,
    private kind: StepKind,
    private readonly unit: StepUnit,
    private readonly returnValues: ReturnValues,
    private target?: StepInTarget,
  ) {}

  begin(thread: Thread): void {
    const { top } = thread;
    // A breakpoint can stop in a method that steps keep out of. Once there, the user may step through it.
    const isShown = top?.statement || this.unit === 'instruction';
    const frame = top && isShown && this.run.control.stop.isPlaced(thread) ? top : this.firstShownOf(thread.frames());
    if (frame) this.run.decompiler.decompile(frame.module, frame.definition);
    this.origin = frame && new Origin(frame);
    // From a pause in a library, the way out leads to the statement after the user's call.
    if (frame && frame.depth > 0 && this.kind === 'out') this.kind = 'over';
    if (!frame) this.leave(thread);
    else if (this.kind !== 'out') this.cross(thread, frame);
    else if (isAsync(frame)) this.follow(frame);
    else this.returnFrom(thread, frame);
  }

  judge({ thread, steps }: Arrival): Outcome {
    const { leg } = this;
    if (!leg || !steps.some(({ stepper }) => stepper === leg.stepper.identity)) return undefined;
    this.endLeg();
    return leg.onComplete(thread);
  }

  /** The runtime loses a step over or in whose frame is unwound by a catch that is not shown. A step out survives. */
  beforeCatch({ thread, site }: ComingCatch): void {
    const { origin } = this;
    if (!this.leg || origin?.threadId !== thread.id || this.canStopIn(site.module, site.definition)) return;
    const frame = origin.isUnwoundBy(site.stackAddress) ? this.firstShownOf(thread.frames()) : undefined;
    if (frame) this.returnFrom(thread, frame);
  }

  /** Whether the thread is still in the statement that the step started from. */
  isInOrigin({ top }: Thread): boolean {
    return !!top && !!this.origin?.isCallOf(top) && top.statement === this.origin.statement;
  }

  concerns(module: Module): boolean {
    return this.watch?.module === module || this.origin?.module === module;
  }

  [Symbol.dispose](): void {
    this.endLeg();
    this.endWatch();
    disposeAll([...this.entries.values()]);
    this.entries.clear();
  }

  /** Decides what to make of the place where a stepper has ended. */
  private land(thread: Thread): Outcome {
    const frame = thread.top;
    if (!frame || !this.canStopIn(frame.module, frame.definition)) {
      if (frame) this.expectAsyncBody(thread, frame);
      return this.leave(thread);
    }
    const { origin } = this;
    const { decompiler } = this.run;
    const isOriginCall = origin?.isCallOf(frame) ?? false;
    if (!isOriginCall && this.isUnwantedCallee(thread, frame)) return this.returnFrom(thread, frame);
    if (decompiler.isPending(frame.module, frame.definition)) {
      decompiler.decompile(frame.module, frame.definition);
      return this.land(thread);
    }
    if (this.kind === 'out' && isOriginCall) return this.returnFrom(thread, frame);
    if (this.kind === 'out') this.kind = 'over';
    if (frame.mapping === 'prologue' || frame.mapping === 'epilogue') return this.cross(thread, frame);
    if (this.unit === 'instruction')
      return isOriginCall && frame.offset === origin?.offset ? this.cross(thread, frame) : arrived;

    const point = pointCovering(frame.points, frame.offset);
    if (!point || point.hidden) return this.cross(thread, frame);
    if (!isOriginCall) return arrived;
    // The code of a decompiled statement can be entered in its middle, as the decompiler has rearranged the branches.
    if (!frame.module.pdb && point !== origin?.statement) return arrived;
    const isAtStart = frame.offset === point.offset && frame.mapping === 'exact';
    return isAtStart && !origin?.continuesAt(point) ? arrived : this.cross(thread, frame);
  }

  private expectAsyncBody(thread: Thread, frame: Frame): void {
    const { module, definition } = frame;
    if (this.kind !== 'in' || frame.offset > 0 || this.run.userCode.isDebuggable(module)) return;
    if (!this.canEnter(module)) return;
    const machine = stateMachineStartedBy(module, definition);
    if (machine?.kind !== 'async' || !this.canStopIn(module, machine.moveNext)) return;
    if (this.isUnwantedCallee(thread, frame)) return;
    this.run.decompiler.decompile(module, definition);
    this.expectEntry(thread, module, definition);
  }

  private expectEntry(thread: Thread, module: Module, method: MethodDef): void {
    const { site, point } = entryOf(module, method.token);
    if (!point || this.entries.has(method)) return;
    this.entries.set(method, this.run.planted.plant(site, { onHit: (hit) => (hit === thread ? arrived : undefined) }));
  }

  private isUnwantedCallee(thread: Thread, frame: Frame): boolean {
    const { origin, target } = this;
    if (!origin?.isCallerOf(frame) || (frame.definition === origin.definition && frame.offset > 0)) return false;
    if (!target) return this.run.settings.enableStepFiltering && isPropertyOrOperator(frame.definition);
    const caller = [...thread.frames(1)].find((outer) => origin.isCallOf(outer));
    if (caller && !target.isEntered(caller, frame)) return true;
    this.target = undefined;
    this.chosenModule = frame.module;
    this.origin = undefined;
    return false;
  }

  /** Runs to the end of the sequence point, or the instruction, that the frame is in. */
  private cross(thread: Thread, frame: Frame): Outcome {
    if (isAsync(frame)) {
      const event = this.follow(frame).eventAt(frame.offset);
      if (event && event !== 'resumes') return this.onAsyncEvent(event, thread, frame);
    }
    const range = this.unit === 'instruction' ? currentInstruction(frame) : currentRange(frame);
    this.returnValues.watch(frame);
    if (this.kind === 'in' && !this.target && !frame.module.pdb)
      for (const lambda of lambdasIn(frame.module, frame.definition)) this.expectEntry(thread, frame.module, lambda);
    const returns = instructionsOf(frame.module, frame.definition).some(
      ({ name, offset }) => name === 'ret' && range.start <= offset && offset < range.end,
    );
    if (returns) this.watchCaller(thread, frame);
    this.startLeg(frame, this.isAllUserCode(frame)).stepThrough([range], this.kind === 'in');
    return undefined;
  }

  private returnFrom(thread: Thread, frame: Frame): Outcome {
    this.watchCaller(thread, frame);
    const caller = this.firstShownOf(thread.callersOf(frame));
    this.startLeg(frame, !caller || this.isAllUserCode(caller)).stepOut();
    return undefined;
  }

  /** Gets out of code that is not shown: into a callback of the user's, or back to the caller. */
  private leave(thread: Thread): Outcome {
    const [frame] = thread.frames();
    if (!frame) throw noManagedFrame(thread.id);
    const caller = this.firstShownOf([frame]) ?? this.firstShownOf(thread.callersOf(frame));
    if (caller === frame) return this.cross(thread, frame);
    this.run.userCode.exclude(frame.module, frame.definition);
    // Only the runtime's Just My Code stepper notices callbacks, and it passes over all that is not marked.
    const byMarks = !caller || this.isMarked(caller);
    const stepper = this.startLeg(frame, byMarks);
    if (byMarks && this.kind !== 'out') stepper.stepThrough([], true);
    else stepper.stepOut();
    return undefined;
  }

  /** Starts to follow the async call that the frame runs, in place of any other. */
  private follow(frame: Frame): AsyncWatch {
    const isSame = this.watch?.moveNext === frame.definition && this.watch.identity.isRunBy(frame) !== false;
    const watch =
      (isSame && this.watch) || this.startWatch(frame.module, frame.definition, asyncCallOf(this.run.target, frame));
    watch.whileRunningOn(frame.threadId);
    return watch;
  }

  private onAsyncEvent(event: AsyncEvent, thread: Thread, frame: Frame): Outcome {
    this.endLeg();
    const { watch } = this;
    if (event === 'resumes') {
      this.origin = new Origin(frame);
      return this.kind === 'out' ? void this.follow(frame) : this.cross(thread, frame);
    }
    // The thread's next call of this method will have a frame at the very same place.
    this.returnValues.stopWatching();
    if (event !== 'yields') return this.passOn(thread, frame, event === 'throws');
    if (watch?.identity.awaitsBox) this.startLeg(frame, false, () => void watch.identity.settle()).stepOut();
    watch?.whileSuspended();
    return undefined;
  }

  /** Goes on in whoever gets the result of the async call that is ending. */
  private passOn(thread: Thread, frame: Frame, threw: boolean): Outcome {
    const next = successorOf(this.run.target, thread, frame, (module, method) => this.canStopIn(module, method));
    this.endWatch();
    this.kind = 'over';
    if (next.kind === 'caller') {
      const [innermost] = next.from ? [next.from] : next.thread.frames();
      return innermost && this.returnFrom(next.thread, innermost);
    }
    if (next.kind === 'unawaited') {
      this.takerWatch = watchForTaker(this.run, next.calls, (taking) => this.goToTaker(taking, threw));
      return undefined;
    }
    // An exception is thrown again at the await, and the step goes where that leads.
    const onResume = threw ? undefined : (): Outcome => arrived;
    this.startWatch(next.call.type.module, next.call.method.moveNext, next.call, onResume).whileSuspended();
    return undefined;
  }

  /** `inner` is what `taker` has called to get the result. */
  private goToTaker({ thread, taker, inner }: Taking, threw: boolean): Outcome {
    this.endWatch();
    if (!this.canStopIn(taker.module, taker.definition)) return this.passOn(thread, taker, threw);
    if (threw) return this.returnFrom(thread, inner);
    this.returnValues.watch(taker);
    // What follows an await is hidden code, which would otherwise be crossed.
    this.startLeg(inner, false, () => arrived).stepOut();
    return undefined;
  }

  private watchCaller(thread: Thread, frame: Frame): void {
    const [caller] = thread.callersOf(frame);
    if (caller) this.returnValues.watch(caller);
  }

  private canStopIn(module: Module, method: MethodDef): boolean {
    const { userCode, decompiler } = this.run;
    if (method === this.origin?.definition) return true;
    if (!this.canEnter(module)) return false;
    // Whether it has statements is found out only if the step gets there.
    return decompiler.isPending(module, method)
      ? userCode.admitsSteps(module, method)
      : userCode.isShown(module, method);
  }

  private canEnter(module: Module): boolean {
    const { userCode, decompiler, settings } = this.run;
    if (userCode.isUserModule(module) || module === this.origin?.module) return true;
    if (settings.justMyCode) return false;
    return this.target || module === this.chosenModule ? decompiler.covers(module) : decompiler.coversLibrary(module);
  }

  private firstShownOf(frames: Iterable<Frame>): Frame | undefined {
    const { userCode } = this.run;
    for (const frame of frames) {
      const isEntry = !this.origin && userCode.isShown(frame.module, frame.definition) && frame.module.image.entryPoint;
      if (isEntry || this.canStopIn(frame.module, frame.definition)) return frame;
    }
    return undefined;
  }

  private isMarked({ module, definition }: Frame): boolean {
    return this.run.userCode.isDebuggable(module) && this.run.userCode.isShown(module, definition);
  }

  /** Whether the runtime's marks cover all that the step may stop in. Optimized code cannot be marked. */
  private isAllUserCode(frame: Frame): boolean {
    const { target, settings, userCode } = this.run;
    if (!this.isMarked(frame)) return false;
    const isUnmarkedStop = (module: Module): boolean => !userCode.isDebuggable(module) && this.canEnter(module);
    return settings.justMyCode || ![...target.modules].some(isUnmarkedStop);
  }

  private startLeg(
    frame: Frame,
    byMarks: boolean,
    onComplete = (thread: Thread): Outcome => this.land(thread),
  ): CorStepper {
    this.endLeg();
    const thread = this.run.target.threads.get(frame.threadId);
    if (!thread) throw unknownThread(frame.threadId);
    const stepper = frame.native().createStepper(thread.native);
    this.leg = { stepper, onComplete };
    stepper.configure(byMarks);
    return stepper;
  }

  private endLeg(): void {
    this.leg?.stepper.deactivate();
    this.leg?.stepper[Symbol.dispose]();
    this.leg = undefined;
  }

  private startWatch(
    module: Module,
    moveNext: MethodDef,
    call: AsyncCall | undefined,
    onResume?: () => Outcome,
  ): AsyncWatch {
    this.endWatch();
    this.run.decompiler.decompile(module, moveNext);
    const identity = new CallIdentity(this.run.target, call);
    const report = onResume ?? this.onAsyncEvent.bind(this);
    return (this.watch = new AsyncWatch(this.run, module, moveNext, identity, report));
  }

  private endWatch(): void {
    this.watch?.[Symbol.dispose]();
    this.watch = undefined;
    this.takerWatch?.[Symbol.dispose]();
    this.takerWatch = undefined;
  }
}
