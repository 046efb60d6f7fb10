/** The evaluator evaluates C# over the stopped program's memory. It gives C#'s own answer, or says why it cannot. */
import { noTypeOfItsOwn } from '../errors/expressions';
import type { Scope } from '../values/scope';
import type { Value } from '../values/value';
import { Binder } from './binding/binder';
import type { Expression } from './syntax/expression';

export { type FormatSpecifier, parseExpression, parseTyped, type Typed } from './syntax/expression';

/**
 * The result has the expression's static type. For a variable, a field or an element it is that very place. As a
 * statement it may be a call that gives nothing, and then its type is `void`.
 */
export function evaluateExpression({ syntax }: Expression, scope: Scope, isStatement = false): Value {
  const binder = Binder.at(scope);
  const operand = isStatement ? binder.bindStatement(syntax) : binder.bind(syntax);
  if (operand.untyped?.kind === 'default') throw noTypeOfItsOwn(operand.text);
  return operand.read();
}
