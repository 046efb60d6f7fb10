// The only way by which looking at values can come to run the program's code.
import { cannotRunCode } from '../../errors/display';
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';

/** For whom, and in which frame, code is to run. */
export interface Occasion {
  readonly debuggee: Debuggee;
  readonly scope: Scope;
  readonly context: CallContext | undefined;
}

/** Calls into the program, for what the interpreter could not finish: a lazy value, or a results view. */
export const callingInvoker: (occasion: Occasion) => Invoker = () => {
  const decline = (): never => {
    throw cannotRunCode();
  };
  return { invoke: decline, construct: decline };
};

/** For an expression in the console or a watch, which may run code where it has to. */
export const evaluatingInvoker = ({ scope }: Occasion): Invoker => scope.invoker;
