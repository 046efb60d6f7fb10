import { attempt, Failure } from '../../errors/failure';
import { convertForAssignment, type Destination, type Store, typeOfDestination } from '../../expressions/assignment';
import type { Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { Occasion } from '../calls/caller';
import { keepChangedVariables } from '../calls/changed-variables';
import { compute } from '../calls/computing';
import { type CompiledCode, readOrDecline } from '../expressions/compiled-code';
import { store } from './store';
import { typedValue } from './typed-value';

/** Carries out the assignment that `read` finds, and gives what its destination, called `name`, holds afterwards. */
export function assign(occasion: Occasion, name: string, read: (scope: Scope) => Store): Value {
  return compute(occasion, 'store', (scope, caller) => {
    const { destination, value } = read(scope);
    if (!destination) return value;
    store(destination, value, name, scope, caller);
    keepChangedVariables(scope, caller);
    return readBack(destination, occasion.scope) ?? value;
  });
}

/** The same for a new value that the user has typed in place of the old. */
export function assignText(
  occasion: Occasion,
  compiled: CompiledCode,
  name: string,
  find: (scope: Scope) => Destination,
  text: string,
): Value {
  /** The destination's type, while it is the new value that is being worked out. */
  const wanted: { type?: Type } = {};
  const stored = readOrDecline(occasion.scope, () =>
    assign(occasion, name, (scope) => {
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
  const { value } = compiled.run({ text, target: wanted.type }, occasion, stored);
  return assign(occasion, name, (scope) => ({ destination: find(scope), value }));
}

/** A setter need not keep what it is given. Nothing where only a call could tell. */
function readBack(destination: Destination, { invoker }: Scope): Value | undefined {
  if (destination.kind === 'variable') return destination.variable;
  const { getter, receiver, args, isBase } = destination;
  return attempt(() => invoker.invoke(getter, receiver, args, isBase));
}
