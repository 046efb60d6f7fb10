import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Scope } from '../../values/scope';
import type { RunControl } from '../control/run-control';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';

export interface FuncEvalParts {
  readonly target: Target;
  readonly emit: Emit;
  readonly settings: EngineSettings;
  /** Without it a program can only be read, and each func-eval is refused. */
  readonly control?: RunControl;
}

/** Where code runs, and for whom. */
export interface FuncEvalContext {
  readonly parts: FuncEvalParts;
  readonly scope: Scope;
  /** The thread that the program has stopped for. Methods run on that of the scope's frame, where it has one. */
  readonly thread: Thread;
  /** Keeps results alive, and frees them once nobody can look at them any more. */
  readonly own: (resource: Disposable) => void;
  readonly isCancelled?: () => boolean;
  /** By which the client knows the progress of its request. */
  readonly progressId?: string;
}

export const callingThread = ({ scope, thread }: FuncEvalContext): Thread =>
  scope.target.threads.get(scope.position.frame?.threadId ?? -1) ?? thread;
