import type { Scope } from '../../values/scope';
import { asyncMethodOf } from '../async/models';
import type { FuncEvalInvoker } from '../func-eval/invoker';

/** To be called when an assignment or compiled code may have changed a variable of the scope's frame. */
export function keepChangedVariables({ target, position: { frame } }: Scope, funcEval: FuncEvalInvoker): void {
  if (frame) asyncMethodOf(frame)?.keepChanges?.(target, frame, (variable, value) => funcEval.store(variable, value));
}
