import { attempt } from '../../../errors/failure';
import type { Destination, Store } from '../../../expressions/assignment';
import type { Scope } from '../../../values/scope';
import type { Value } from '../../../values/value';
import type { FuncEvalContext } from '../../func-eval/context';
import { keepChangedVariables } from '../changed-variables';
import { compute } from '../computing';
import { store } from './store';

/** Carries out the assignment that `read` finds, and gives what its destination, called `name`, holds afterwards. */
export function assign(context: FuncEvalContext, name: string, read: (scope: Scope) => Store): Value {
  return compute(context, 'store', (scope, funcEval) => {
    const { destination, value } = read(scope);
    if (!destination) return value;
    store(destination, value, name, scope, funcEval);
    keepChangedVariables(scope, funcEval);
    return readBack(destination, context.scope) ?? value;
  }).result;
}

/** A setter need not keep what it is given. Nothing where only a func-eval could tell. */
function readBack(destination: Destination, { invoker }: Scope): Value | undefined {
  if (destination.kind === 'variable') return destination.variable;
  const { getter, receiver, args, isBase } = destination;
  return attempt(() => invoker.invoke(getter, receiver, args, isBase));
}
