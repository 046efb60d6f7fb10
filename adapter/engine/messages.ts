// What passes between the main thread and the engine's worker.
import type { Blame } from '../errors/failure';
import type { EngineEvent } from './events';

/** Memory that both threads see. */
export interface SharedState {
  /** The id of the last call that the worker has begun, or that the main thread has withdrawn before it could. */
  taken: Int32Array;
  nativeCalls: Int32Array;
}

export interface CallMessage {
  id: number;
  method: string;
  args: unknown;
  /** Shared with the caller, who sets it to 1 to cancel: a busy worker reads no messages. */
  cancelled: Int32Array | undefined;
}

export type WorkerMessage =
  | { kind: 'result'; id: number; result: unknown }
  | { kind: 'failure'; id: number; blame: Blame; message: string }
  /** The worker waits until `delivered`, where there is one, is set to 1. */
  | { kind: 'event'; event: EngineEvent; delivered?: Int32Array };

/** What an engine method is given beside its arguments. */
export interface CallContext {
  readonly isCancelled: () => boolean;
}
