import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import type { StopReason } from '../messages/events';
import type { ModuleHandler } from '../modules/module-handler';
import type { Stop } from './stop';
import type { ThreadEvents } from './thread-events';

/** A part of the engine that follows what the program does. The program is synchronized during each method. */
export interface EventHandler extends ModuleHandler {
  /** The runtime has taken note of its debugger. This comes first. */
  attached?(): void;
  threadExited?(threadId: number): void;
  /** The thread has given this text to `Debugger.Log`. */
  logged?(threadId: number, text: string): void;
  /** The same from the debugger's own hook in the program, which is no output. */
  hookLogged?(thread: Thread, text: string): void;
  /** The thread's innermost call runs a replaced body, and can go over to the latest at this offset. */
  remapOffered?(thread: Thread, offset: IlOffset): void;
  /** The frame's call is about to do so. */
  remapping?(thread: Thread, frame: Frame): void;
  /** It has. True if its arrival at that statement is known already. */
  remapped?(thread: Thread): boolean;
  /** The runtime found no place in the compiled code for the breakpoint with this identity. */
  breakpointFailed?(identity: number): void;
  /** At once, and for the hits within a func-eval too. */
  breakpointHit?(thread: Thread, identity: number): void;
  /**
   * For what the thread did just before it came to the place of these events. If that is a stop, the events wait until it
   * is over, and are then shown to every handler, this one included.
   */
  earlierReasonFor?(events: ThreadEvents): StopReason | undefined;
  /** Every handler sees every thread's events. The first reason that one of them gives is the reason of the stop. */
  stopReasonFor?(events: ThreadEvents): StopReason | undefined;
  /** Whether another thread may run on during a func-eval. If not, `stopReasonFor` gets its events afterwards. */
  passes?(events: ThreadEvents): boolean;
  /** Sources have changed on disk, and with them the lines that the client knows. The program may be running. */
  filesSaved?(): void;
  stopped?(stop: Stop): void;
  funcEvalStarting?(): void;
  /** The program is about to run: on its own, for a step or for a func-eval. */
  resuming?(): void;
  /** Every handler is ready, and `Continue` comes next. No thread may be moved, and no breakpoint be touched. */
  releasing?(): void;
  /** The program is running, and about to be stopped by the debugger. */
  synchronizing?(): void;
  /** It has stopped running, for whatever reason. This comes before anything else. */
  synchronized?(): void;
  /** Such as `$exception`. */
  pseudoVariables?(frame: Frame, overlay: Overlay): Variable[];
  /** Takes back all that it has put into the program. */
  detaching?(): void;
}
