// What passes between the main thread and the engine's worker.
import type { Worker } from 'node:worker_threads';
import type { Blame } from '../../errors/failure';
import type { EngineEvent } from './events';

/** Memory that both threads see. */
export interface SharedState {
  /** The id of the last request that the worker has begun, or that the main thread has withdrawn before it could. */
  taken: Int32Array;
  /** The worker counts each native call as it enters and as it leaves, so this is odd during one. */
  nativeCalls: Int32Array;
  /** Holds the id of a cancelled request, at that id modulo its length: a busy worker reads no messages. */
  cancelled: Int32Array;
  /** Set to 1 when an event that the worker waits for has been delivered. */
  delivered: Int32Array;
}

export interface EngineThread {
  worker: Worker;
  shared: SharedState;
}

export interface RequestMessage {
  id: number;
  method: string;
  args: unknown;
}

export type WorkerMessage =
  | { kind: 'result'; id: number; result: unknown }
  | { kind: 'failure'; id: number; blame: Blame; message: string }
  | { kind: 'event'; event: EngineEvent; isAwaited?: boolean };

/** What an engine method is given beside its arguments. */
export interface EngineRequest {
  readonly isCancelled: () => boolean;
  /** For a request that may turn out to be long. */
  readonly progressId?: string;
}

/** For what each of a program's clients has for itself. */
export interface OfClient {
  /** By default the first, which is 0. */
  clientId?: number;
}
