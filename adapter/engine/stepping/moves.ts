import type { IlRange, StepReason } from '../../cordebug/stepper';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { StopReason } from '../messages/events';
import type { Leg, OnLegEnd } from './leg';

export type StepKind = 'over' | 'in' | 'out';

/** A reason to stop, or nothing where the step goes on. */
export type Outcome = StopReason | undefined;

export const arrived: StopReason = { kind: 'step' };

/** What a step can do on one thread with the runtime's steppers. `Step` describes each. */
export interface Moves {
  kind: StepKind;
  readonly leg: Leg | undefined;
  startLeg(onEnd?: OnLegEnd): Leg;
  endLeg(): void;
  endCall(frame: Frame): void;
  /** To be called when no code that is shown is known to run next. */
  readonly onLeft: (threw: boolean) => void;
  land(thread: Thread, reason: StepReason): Outcome;
  cross(thread: Thread, frame: Frame, range?: IlRange): Outcome;
  runThrough(frame: Frame, range: IlRange): Outcome;
  stepOut(thread: Thread, frame: Frame): Outcome;
  skip(thread: Thread, frame: Frame): Outcome;
  leave(thread: Thread): Outcome;
}
