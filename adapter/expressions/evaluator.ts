/** The evaluator evaluates C# over the stopped program's memory. It gives C#'s own answer, or says why it cannot. */
import { noTypeOfItsOwn } from '../errors/expressions';
import type { Scope } from '../values/scope';
import type { Value } from '../values/value';
import { Binder } from './binding/binder';
import { ifStaticallyBound, readAnew } from './binding/operand';
import type { Expression } from './syntax/expression';
import type { Syntax } from './syntax/tree';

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

/** For an expression that is evaluated many times in one scope. Nothing where its meaning depends on the values in it. */
export function bindExpression(syntax: Syntax, scope: Scope): (() => Value) | undefined {
  const operand = ifStaticallyBound(() => Binder.at(scope).bind(syntax));
  return operand && !operand.untyped ? () => readAnew(operand) : undefined;
}
