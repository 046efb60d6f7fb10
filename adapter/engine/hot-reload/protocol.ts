// What passes between the engine and the process that makes deltas. adapter/deltas/Protocol.cs is the other side.
import type { Token } from '../../metadata/tokens';
import type { LineShift } from '../../target/edits/delta';
import type { Span } from '../../target/sequence-points';

type Base64 = string;

/** Without bytes, the file is gone. */
export interface SourceFile {
  path: string;
  bytes?: Base64;
}

/** A statement that a call is in. One that has `notBegun` may be changed. */
export interface ActiveStatement {
  mvid: string;
  method: Token;
  path: string;
  span: Span;
  progress: 'notBegun' | 'begun' | 'calling';
}

export interface Problem {
  code?: string;
  severity: 'error' | 'warning';
  message: string;
  path?: string;
  span?: Span;
}

export interface Update {
  mvid: string;
  metadata: Base64;
  il: Base64;
  pdb: Base64;
  /** Those that it adds or changes. */
  types: Token[];
  lineShifts: LineShift[];
  /** Where each active statement of a method that it replaces is now, by its index in the request. */
  activeStatements: { index: number; span: Span }[];
}

export interface Emitted {
  status: 'ready' | 'failed' | 'restartNeeded';
  problems: Problem[];
  updates: Update[];
  /** The files of source generators that have changed. */
  generated: SourceFile[];
}

export interface HookState {
  isOver: boolean;
  error?: string;
}

export interface Requests {
  load: {
    body: { sources: SourceFile[]; assemblies: { name: string; image: Base64; pdb?: Base64 }[]; builtAt: number };
    result: object;
  };
  emit: {
    body: { changes: SourceFile[]; capabilities: string[]; activeStatements: ActiveStatement[] };
    result: Emitted;
  };
  commit: { body: object; result: object };
  startHook: { body: { address: string; path: string }; result: HookState };
  hookState: { body: object; result: HookState };
}
