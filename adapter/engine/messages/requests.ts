// What passes between the main thread and the engine's worker.
import type { MessagePort, Worker } from 'node:worker_threads';
import type { Blame } from '../../errors/failure';
import type { OutputGauge } from '../../platform/launcher';
import type { EngineEvent } from './events';
import type { Question } from './read-ahead';

/** Memory that both threads see. */
export interface SharedState {
  /** The id of the last request that the worker has begun, or that the main thread has withdrawn before it could. */
  taken: Int32Array;
  /** The worker counts each native call as it enters and as it leaves, so this is odd during one. */
  nativeCalls: Int32Array;
  /** Holds the id of a cancelled request, at that id modulo its length: a busy worker reads no messages. */
  cancelled: Int32Array;
  /** How many of the events that the worker waits for have been delivered. */
  delivered: Int32Array;
  /** The id of the last request that does more than look. What is read ahead before it has run is of no use. */
  lastChange: Int32Array;
  /** For a `LineBuffer`: the logged lines that the worker does not wait for. */
  lines: SharedArrayBuffer;
}

export interface EngineThread {
  worker: Worker;
  shared: SharedState;
  /** Tells that there are logged lines, and takes an `OutputFollowing` to the worker. */
  lines: MessagePort;
  /** Turns V8's optimizing compiler on or off, for both threads. */
  allowOptimizing: (isAllowed: boolean) => void;
}

/** What the worker starts with: the other end of `lines`. */
export type WorkerData = Pick<EngineThread, 'shared' | 'lines'>;

export type OutputFollowing = OutputGauge | 'none';

export interface RequestMessage {
  id: number;
  method: string;
  args: unknown;
  /** For a step: what to answer ahead where it ends. */
  expected?: Question[];
}

export type WorkerMessage =
  | { kind: 'result'; id: number; result: unknown }
  | { kind: 'failure'; id: number; blame: Blame; message: string }
  /** The answer to a question that is expected, as it is once the request `after` has run. */
  | { kind: 'early'; key: string; result: unknown; after: number }
  /** `followsOutput` says that the client has all that the program has printed. */
  | { kind: 'event'; event: EngineEvent; isAwaited?: boolean; followsOutput?: boolean };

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
