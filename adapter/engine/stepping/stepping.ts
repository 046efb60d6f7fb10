import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import type { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import type { EventHandler } from '../control/event-handler';
import type { Stop } from '../control/stop';
import type { ThreadEvents } from '../control/thread-events';
import type { StopReason } from '../messages/events';
import { arrived, type StepKind } from './moves';
import type { SteppingParts } from './parts';
import { ReturnValues } from './return-values';
import { Step, type StepUnit } from './step';
import type { StepInTarget } from './step-in-target';
import { type ComingCatch, comingCatchOf } from './unwinding';

/** A step that has left the user's code may still end, as in a finally block or a callback. It has this long for that. */
const graceMs = 1000;

/** Whether the frame is shown in the statement that it has just run, and stands at the start of the next. */
function isAtNextStatement(frame: Frame | undefined): boolean {
  const point = frame?.isShownBehind ? pointCovering(frame.points, frame.offset) : undefined;
  return !!point && !point.hidden && point.offset === frame?.offset && frame.mapping === 'exact';
}

/** The one step in progress. Any stop ends it, on whichever thread. */
export class Stepping implements EventHandler {
  /** Whether the debugger steps a thread for its own ends when the program next runs, as across a watched write. */
  hasOtherSteppers = (): boolean => false;
  private current: { step: Step; returnValues: ReturnValues } | undefined;
  private last: { threadId: number; returnValues: ReturnValues } | undefined;
  /** Of the last events, from which a step may begin. */
  private comingCatch: ComingCatch | undefined;
  /** Each thread's last, for a step that begins in a finally block on the way there. */
  private lastCatches = new WeakMap<Thread, ComingCatch>();
  /** A thread whose step needs no code to run. */
  private arrivedThread: Thread | undefined;
  private leftTimer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: SteppingParts) {}

  step(kind: StepKind, unit: StepUnit, thread: Thread, target?: StepInTarget): void {
    this.arrivedThread = kind !== 'out' && !target && isAtNextStatement(thread.top) ? thread : undefined;
    if (this.arrivedThread) return this.parts.control.resume();
    this.parts.userCode.setNeeded('step', true);
    const returnValues = new ReturnValues(this.parts);
    const step = new Step(
      this.parts,
      kind,
      unit,
      returnValues,
      (unwinding) => this.catchAheadOf(unwinding),
      (threw) => this.noteLeft(threw),
      target,
    );
    this.current = { step, returnValues };
    try {
      this.current.step.begin(thread);
      this.current.step.beforeCatch(this.comingCatch);
    } catch (error) {
      this.cancel();
      throw error;
    }
    this.parts.control.resume();
  }

  continue(): void {
    this.parts.userCode.setNeeded('step', false);
    this.lastCatches = new WeakMap();
    this.parts.control.resume();
  }

  isInSteppedStatement(thread: Thread): boolean {
    return this.current?.step.isInOrigin(thread) ?? false;
  }

  /**
   * Whether the runtime may put a breakpoint of its own at a statement while the program runs. In a method that a stepper
   * enters, that is only behind the call by which the method announces itself.
   */
  mayPatch(method: MethodDef, isReturnAddress: boolean): boolean {
    const leg = this.current?.step.leg;
    return this.hasOtherSteppers() || (leg !== undefined && (isReturnAddress || leg.mayReturnTo(method)));
  }

  stopReasonFor(events: ThreadEvents): StopReason | undefined {
    if (events.thread === this.arrivedThread) return arrived;
    this.comingCatch = comingCatchOf(events);
    if (this.comingCatch) this.lastCatches.set(events.thread, this.comingCatch);
    this.current?.step.beforeCatch(this.comingCatch);
    return this.current?.step.stopReasonFor(events);
  }

  stopped(stop: Stop): void {
    clearTimeout(this.leftTimer);
    const { current } = this;
    this.arrivedThread = undefined;
    this.current = undefined;
    if (stop.reason.kind !== 'exception') this.comingCatch = undefined;
    current?.step[Symbol.dispose]();
    current?.returnValues.stopWatching();
    this.last = current && { threadId: stop.threadId, returnValues: stop.own(current.returnValues) };
  }

  pseudoVariables(frame: Frame, overlay: Overlay): Variable[] {
    const isStepped = frame.depth === 0 && frame.threadId === this.last?.threadId;
    return (isStepped && this.last?.returnValues.variables(frame, overlay)) || [];
  }

  remapping(thread: Thread, frame: Frame): void {
    this.current?.step.remapping(thread, frame);
  }

  moduleEdited(module: Module): void {
    this.current?.step.moduleEdited(module);
  }

  moduleUnloading(module: Module): void {
    if (this.current?.step.concerns(module)) this.cancel();
  }

  detaching(): void {
    this.cancel();
  }

  private catchAheadOf(thread: Thread): ComingCatch | undefined {
    const last = this.lastCatches.get(thread);
    using exception = last && thread.native.currentException();
    return exception && last;
  }

  private noteLeft(threw: boolean): void {
    const { control, emit } = this.parts;
    clearTimeout(this.leftTimer);
    this.leftTimer = setTimeout(() => control.hasEnded || emit({ kind: 'stepLeft', threw }), graceMs);
  }

  private cancel(): void {
    clearTimeout(this.leftTimer);
    this.current?.step[Symbol.dispose]();
    this.current?.returnValues[Symbol.dispose]();
    this.current = undefined;
  }
}
