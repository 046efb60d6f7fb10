import { attempt, Failure } from '../../../errors/failure';
import { convertForAssignment, type Destination, type Store, typeOfDestination } from '../../../expressions/assignment';
import type { Type } from '../../../target/types/type';
import type { Scope } from '../../../values/scope';
import type { Value } from '../../../values/value';
import type { EvaluationContext } from '../../func-eval/invoker';
import { keepChangedVariables } from '../changed-variables';
import { type CompiledCode, readOrDecline } from '../compiled/compiled-code';
import { compute } from '../computing';
import { store } from './store';
import { typedValue } from './typed-value';

/** Carries out the assignment that `read` finds, and gives what its destination, called `name`, holds afterwards. */
export function assign(context: EvaluationContext, name: string, read: (scope: Scope) => Store): Value {
  return compute(context, 'store', (scope, funcEval) => {
    const { destination, value } = read(scope);
    if (!destination) return value;
    store(destination, value, name, scope, funcEval);
    keepChangedVariables(scope, funcEval);
    return readBack(destination, context.scope) ?? value;
  });
}

/** The same for a new value that the user has typed in place of the old. */
export function assignText(
  context: EvaluationContext,
  compiled: CompiledCode,
  name: string,
  find: (scope: Scope) => Destination,
  text: string,
): Value {
  /** The destination's type, while it is the new value that is being worked out. */
  const wanted: { type?: Type } = {};
  const stored = readOrDecline(context.scope, () =>
    assign(context, name, (scope) => {
      const destination = find(scope);
      const type = (wanted.type = typeOfDestination(destination));
      const typed = typedValue(text, type, scope);
      const value = convertForAssignment(typed.syntax, type, typed.scope);
      wanted.type = undefined;
      return { destination, value };
    }),
  );
  if (!(stored instanceof Failure)) return stored;
  if (!wanted.type) throw stored;
  const { value } = compiled.run({ text, target: wanted.type }, context, stored);
  return assign(context, name, (scope) => ({ destination: find(scope), value }));
}

/** A setter need not keep what it is given. Nothing where only a call could tell. */
function readBack(destination: Destination, { invoker }: Scope): Value | undefined {
  if (destination.kind === 'variable') return destination.variable;
  const { getter, receiver, args, isBase } = destination;
  return attempt(() => invoker.invoke(getter, receiver, args, isBase));
}
