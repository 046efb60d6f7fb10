import type { Type } from '../target/types/type';
import type { Scope } from '../values/scope';
import { Value } from '../values/value';
import { Binder } from './binding/binder';
import { convert } from './binding/conversions';
import { known } from './binding/operand';
import type { Expression } from './syntax/expression';

/**
 * What `variable = source` would store in a variable of the type `target`. Give the expression where there is one: a
 * value no longer knows that it was a constant or `null`, and so `1` would not fit a `byte`.
 */
export function convertForAssignment(source: Expression | Value, target: Type, scope: Scope): Value {
  const operand =
    source instanceof Value ? known('the value', source) : Binder.at(scope).bindForConversion(source.syntax);
  return convert({ scope, text: operand.text }, operand, target).read();
}
