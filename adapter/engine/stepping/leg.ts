import { disposeAll } from '../../cordebug/com';
import type { CorStepper, StepperKind, StepReason } from '../../cordebug/stepper';
import { unknownThread } from '../../errors/run-control';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { ThreadEvents } from '../control/thread-events';
import type { StopReason } from '../messages/events';
import type { SteppingParts } from './parts';

export type OnLegEnd = (thread: Thread, reason: StepReason) => StopReason | undefined;

/** One stretch of a step, which is over as soon as any of its steppers is. */
export class Leg implements Disposable {
  private readonly steppers: CorStepper[] = [];
  private readonly watches: Disposable[] = [];
  private thread: Thread | undefined;
  /** The stack address of the innermost frame that a stepper started from. */
  private innermost = Infinity;

  constructor(
    private readonly parts: Pick<SteppingParts, 'target' | 'operandCopies'>,
    readonly onEnd: OnLegEnd,
  ) {}

  addStepper(frame: Frame, kind: StepperKind): CorStepper {
    const thread = this.parts.target.threads.get(frame.threadId);
    if (!thread) throw unknownThread(frame.threadId);
    this.thread = thread;
    this.innermost = Math.min(this.innermost, frame.stackAddress);
    const stepper = this.parts.target.createStepper(thread, frame);
    this.steppers.push(stepper);
    stepper.configure(kind);
    this.watches.push(this.parts.operandCopies.duringStep(thread, frame));
    return stepper;
  }

  runsOn(thread: Thread): boolean {
    return thread === this.thread;
  }

  /** Whether a stepper is in this method, or may return to it. */
  mayReturnTo(method: MethodDef): boolean {
    const isMeant = (frame: Frame): boolean =>
      frame.definition.token === method.token && frame.stackAddress >= this.innermost;
    return this.thread?.findFrame(isMeant) !== undefined;
  }

  /** Nothing unless these events end it. */
  endIn({ steps }: ThreadEvents): StepReason | undefined {
    return steps.find(({ stepper }) => this.steppers.some(({ identity }) => identity === stepper))?.reason;
  }

  [Symbol.dispose](): void {
    disposeAll(this.watches.splice(0));
    for (const stepper of this.steppers.splice(0)) {
      stepper.deactivate();
      stepper[Symbol.dispose]();
    }
  }
}
