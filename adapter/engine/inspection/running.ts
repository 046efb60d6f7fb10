// The only way by which looking at values can come to run the program's code.
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import { Caller, type Occasion } from '../calls/caller';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';

/** For a request that is made during a stop. What its calls give lasts as long as the stop. */
export function occasionOf({ run, stop }: Debuggee, scope: Scope, context: CallContext | undefined): Occasion {
  return {
    run,
    scope: run.compiled.withDeclared(scope),
    thread: stop.thread,
    own: (resource) => stop.own(resource),
    isCancelled: context?.isCancelled,
  };
}

/** Calls into the program, for what the interpreter could not finish: a lazy value, or a results view. */
export const callingInvoker = (occasion: Occasion): Invoker => new Caller(occasion, { copiesObjects: true });

/** Tells the client if `action` has changed the program. Not for a watch, which the client would then run again. */
export function announcingChanges<T>({ run, stop }: Debuggee, action: () => T): T {
  const { epoch } = run.target.memory;
  const { threadMoves } = stop;
  try {
    return action();
  } finally {
    if (stop.threadMoves !== threadMoves) run.emit({ kind: 'invalidated', areas: ['threads', 'stacks', 'variables'] });
    else if (run.target.memory.epoch !== epoch) run.emit({ kind: 'invalidated', areas: ['variables'] });
  }
}
