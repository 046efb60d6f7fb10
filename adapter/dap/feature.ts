import type { DebugProtocol } from '@vscode/debugprotocol';
import type { StopReason } from '../engine/messages/events';
import type { ProcessToDebug } from '../launch/process-to-debug';
import type { EngineConnection, OnCancel } from './engine-connection';
import type { LogEchoes } from './program/log-echoes';
import type { BreakpointIds } from './sharing/breakpoint-ids';
import type { History } from './sharing/history';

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

/** The arguments of `initialize`. */
export interface ClientTraits extends DebugProtocol.InitializeRequestArguments {
  /** Its variables and breakpoints run no code in the program, unless a breakpoint has `allowSideEffects`. */
  avoidsSideEffects?: boolean;
  /** What is plainly a credential is masked in all that it is sent. */
  hidesSecrets?: boolean;
}

/** What is the same for all the clients of one program. */
export interface ProgramState {
  readonly history: History;
  /** Takes a line typed in the console as the program's input, and says whether it did. */
  consoleInput?: (line: string) => boolean;
  /** While it is set, stops go to it and not to the clients. */
  stopHandler?: (reason: StopReason) => void;
  /** Present where the console shows the program's own output beside what it writes to the debugger. */
  logEchoes?: LogEchoes;
  /** Is told the file name of each module that loads. */
  onModule?: (name: string) => void;
  /** The code of the system's exception, once the program has one that nothing handles. */
  crashCode?: number;
}

/** A feature's access to one client, and to the engine and the program that it may share with others. */
export interface Connection {
  readonly client: ClientTraits;
  /** Tells the engine whose breakpoints and filters are meant. */
  readonly clientId: number;
  readonly breakpointIds: BreakpointIds;
  readonly engine: EngineConnection;
  readonly program: ProgramState;
  /** Present while the client is behind with its reading. It resolves when the client has caught up. */
  readonly backlog: Promise<void> | undefined;
  /** An event about the program, such as its output or its end, goes to every client, and any other to this one. */
  send(event: string, body?: object): void;
  sendToClient(event: string, body?: object): void;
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
  /** To be called once the engine has the program. More clients can then join, if that is wanted. */
  share(toDebug: ProcessToDebug, isWanted: boolean): void;
  /** Cleans up and ends the adapter. */
  close(): void;
}
