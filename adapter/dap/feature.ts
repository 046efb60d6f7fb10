import type { DebugProtocol } from '@vscode/debugprotocol';
import type { StopReason } from '../engine/messages/events';
import type { EngineConnection, OnCancel } from './engine-connection';
import type { LogEchoes } from './program/log-echoes';

export interface RequestContext {
  /** Registers an action to run if the client cancels this request. */
  onCancel: OnCancel;
  /** For the progress of this request. A `cancel` that names it cancels the request. */
  progressId: string;
  afterResponse(action: () => void): void;
}

/** A group of requests. A handler returns the body of its response, and fails by throwing a `Failure`. */
export interface Feature {
  capabilities?: DebugProtocol.Capabilities;
  requests: Record<string, (args: never, request: RequestContext) => unknown>;
}

export type TrafficListener = (direction: 'received' | 'sent', message: DebugProtocol.ProtocolMessage) => void;

/** A feature's access to the client and the engine. */
export interface Connection {
  readonly client: DebugProtocol.InitializeRequestArguments;
  readonly engine: EngineConnection;
  /** Takes a line typed in the console as the program's input, and says whether it did. */
  consoleInput: ((line: string) => boolean) | undefined;
  /** While it is set, stops go to it and not to the client. */
  stopHandler: ((reason: StopReason) => void) | undefined;
  /** Present where the console shows the program's own output beside what it writes to the debugger. */
  logEchoes: LogEchoes | undefined;
  /** The code of the system's exception, once the program has one that nothing handles. */
  crashCode: number | undefined;
  /** Present while the client is behind with its reading. It resolves when the client has caught up. */
  readonly backlog: Promise<void> | undefined;
  send(event: string, body?: object): void;
  /** A request to the client. */
  request(command: string, args: object): Promise<unknown>;
  /** `listener` gets each later message, as it is received or sent. */
  onTraffic(listener: TrafficListener): void;
  /**
   * `barrier` is awaited before each stop or output event from the engine, so that earlier output of the program comes
   * first.
   */
  beforeStop(barrier: () => Promise<void>): void;
  /** `cleanUp` runs once, for a limited time, however the adapter comes to end. */
  onClose(cleanUp: () => Promise<void>): void;
  /** Keeps this process from ending before that, however long it takes. It must not reject. */
  stayUntil(done: Promise<void>): void;
  /** Cleans up and ends the adapter. */
  close(): void;
}
