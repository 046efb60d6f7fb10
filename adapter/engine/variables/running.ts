// The only way by which looking at values can come to run the program's code.
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import type { EngineState } from '../debuggee/engine-state';
import { FuncEvalInvoker, type EvaluationContext } from '../func-eval/invoker';
import type { RequestContext } from '../messages/requests';

/** For a request that is made during a stop. What its calls give lasts as long as the stop. */
export function contextOf(
  { debuggee, stop }: EngineState,
  scope: Scope,
  request: RequestContext | undefined,
): EvaluationContext {
  return {
    parts: debuggee,
    scope: debuggee.compiled.withDeclared(scope),
    thread: stop.thread,
    own: (resource) => stop.own(resource),
    isCancelled: request?.isCancelled,
  };
}

/** Calls into the program, for what the interpreter could not finish: a lazy value, or a results view. */
export const callingInvoker = (context: EvaluationContext): Invoker =>
  new FuncEvalInvoker(context, { copiesObjects: true });

/** Tells the client if `action` has changed the program. Not for a watch, which the client would then run again. */
export function announcingChanges<T>({ debuggee, stop }: EngineState, action: () => T): T {
  const { epoch } = debuggee.target.memory;
  const { threadMoves } = stop;
  try {
    return action();
  } finally {
    if (stop.threadMoves !== threadMoves)
      debuggee.emit({ kind: 'invalidated', areas: ['threads', 'stacks', 'variables'] });
    else if (debuggee.target.memory.epoch !== epoch) debuggee.emit({ kind: 'invalidated', areas: ['variables'] });
  }
}
