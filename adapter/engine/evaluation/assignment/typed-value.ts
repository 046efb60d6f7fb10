import { parseExpression } from '../../../expressions/evaluator';
import type { Syntax } from '../../../expressions/syntax/tree';
import { namedPart, type Type } from '../../../target/types/type';
import { Scope } from '../../../values/scope';

const realSuffixes: Partial<Record<string, string>> = { 'System.Single': 'f', 'System.Decimal': 'm' };

/**
 * A new value as the user has typed it. An editor offers the text that is shown for editing, so beside C# this takes
 * `97 'a'`, a fraction without its suffix, and an enum's members without their type.
 */
export function typedValue(text: string, type: Type, scope: Scope): { syntax: Syntax; scope: Scope } {
  const named = namedPart(namedPart(type)?.nullableOf ?? type);
  const source = text
    .trim()
    .replace(/^(?:\d+|0x[\da-f]+) (?='.+'$)/i, '')
    .replace(/^-?\d*\.?\d+(?:e[+-]?\d+)?$/i, (number) => number + (realSuffixes[named?.fullName ?? ''] ?? ''));
  const { syntax } = parseExpression(source);
  if (!named?.isEnum) return { syntax, scope };
  const members = named.fields
    .filter(({ definition }) => definition.isLiteral)
    .map((field) => ({ name: field.name, value: scope.staticField(field), isConstant: true }));
  const position = { ...scope.position, variables: () => [...scope.variables, ...members] };
  return { syntax, scope: new Scope(scope.overlay, scope.invoker, position) };
}
