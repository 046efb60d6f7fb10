import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import type { StopReason } from '../messages/events';
import type { ModuleHandler } from '../modules/module-handler';
import type { Stop } from './stop';
import type { ThreadEvents } from './thread-events';

/** A part of the engine that follows the run. The program is held during each of these. */
export interface EventHandler extends ModuleHandler {
  threadExited?(threadId: number): void;
  /** The thread has given this text to `Debugger.Log`. */
  logged?(threadId: number, text: string): void;
  /** The runtime found no place in the compiled code for the breakpoint with this identity. */
  breakpointFailed?(identity: number): void;
  /** At once, and for the hits within a call too. */
  breakpointHit?(thread: Thread, identity: number): void;
  /** Every participant sees every arrival. The first reason that one of them gives is the reason of the stop. */
  stopReasonFor?(events: ThreadEvents): StopReason | undefined;
  /** In place of `judge`, for another thread during a call. If it says no, `judge` is given the arrival after the call. */
  passes?(events: ThreadEvents): boolean;
  stopped?(stop: Stop): void;
  funcEvalStarting?(): void;
  /** The program is about to run: on its own, for a step or for a call. */
  resuming?(): void;
  /** Such as `$exception`. */
  pseudoVariables?(frame: Frame, overlay: Overlay): Variable[];
  /** Takes back all that it has put into the program. */
  detaching?(): void;
}
