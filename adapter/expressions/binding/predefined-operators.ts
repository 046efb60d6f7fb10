/** The operators that the language defines, as overloads. Promotion is nothing but choosing the best of them. */
import type { Method, Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { applyPrefix, calculate, compare, isComparison, type PrefixOperator } from '../primitives/arithmetic';
import type { Arithmetic, PrimitiveKind } from '../primitives/primitive';
import type { BinaryOperator } from '../syntax/tree';
import type { Operand } from './operand';
import type { Overload } from './overloads';
import { isEnum, primitiveOf, storedKind, typeOfKind, underlying, valueOf } from './simple-values';
import { textOf } from './text';

export interface Operator extends Overload {
  readonly result: Type;
  /** Whether the compiler folds it when its operands are constants. */
  readonly folds: boolean;
  /** For one that a type declares. */
  readonly method?: Method;
  apply(how: Arithmetic, ...values: Value[]): Value;
}

const BITWISE = ['&', '|', '^'];
const SHIFTS = ['<<', '>>', '>>>'];

export const isEquality = (operator: string): boolean => operator === '==' || operator === '!=';

function kindsFor(operator: string, operands: readonly Operand[]): PrimitiveKind[] {
  if (operator === '!') return ['bool'];
  const isNative = operands.some(({ type }) => storedKind(underlying(type))?.startsWith('n'));
  const integers: PrimitiveKind[] = ['int', 'uint', 'long', 'ulong', ...(isNative ? (['nint', 'nuint'] as const) : [])];
  if (operator === '~' || SHIFTS.includes(operator)) return integers;
  if (BITWISE.includes(operator)) return [...integers, 'bool'];
  const isNegation = operator === '-' && operands.length === 1;
  const numbers: PrimitiveKind[] = [
    ...integers.filter((kind) => !(isNegation && kind.includes('u'))),
    'float',
    'double',
    'decimal',
  ];
  return isEquality(operator) ? [...numbers, 'bool'] : numbers;
}

function enumsAmong(operands: readonly Operand[]): Type[] {
  return [...new Set(operands.map(({ type }) => underlying(type)).filter(isEnum))];
}

export function prefixOperators(scope: Scope, operator: PrefixOperator, operand: Operand): Operator[] {
  const types = kindsFor(operator, [operand]).map((kind) => typeOfKind(scope, kind));
  return [...types, ...(operator === '~' ? enumsAmong([operand]) : [])].map((type) => ({
    parameters: [type],
    result: type,
    folds: true,
    apply: (how, value) => valueOf(scope, type, applyPrefix(operator, primitiveOf(value), how)),
  }));
}

function onPrimitives(scope: Scope, operator: BinaryOperator, left: Type, right: Type, calculated = left): Operator {
  const result = isComparison(operator) ? typeOfKind(scope, 'bool') : calculated;
  return {
    parameters: [left, right],
    result,
    folds: true,
    apply: (how, ...values: [Value, Value]) => {
      const [first, second] = [primitiveOf(values[0]), primitiveOf(values[1])];
      if (isComparison(operator)) return scope.overlay.scalar(result, compare(operator, first, second));
      return valueOf(scope, result, calculate(operator, first, second, how));
    },
  };
}

export function primitiveOperators(scope: Scope, operator: BinaryOperator, operands: readonly Operand[]): Operator[] {
  return kindsFor(operator, operands).map((kind) =>
    onPrimitives(scope, operator, typeOfKind(scope, kind), typeOfKind(scope, SHIFTS.includes(operator) ? 'int' : kind)),
  );
}

/** Those of the operands' enums. A zero converts to an enum, so several may apply: the first one is meant. */
export function enumOperators(scope: Scope, operator: BinaryOperator, operands: readonly Operand[]): Operator[] {
  return enumsAmong(operands).flatMap((type) => {
    const number = typeOfKind(scope, storedKind(type) ?? 'int');
    const on = (left: Type, right: Type, result = type) => onPrimitives(scope, operator, left, right, result);
    if (isComparison(operator) || BITWISE.includes(operator)) return [on(type, type)];
    if (operator === '+') return [on(type, number), on(number, type)];
    if (operator !== '-') return [];
    const [distance, offset] = [on(type, type, number), on(type, number)];
    const subtractsNumber = operands[1] && underlying(operands[1].type) === number;
    return [...(subtractsNumber ? [offset, distance] : [distance, offset]), on(number, type)];
  });
}

export function stringOperators(scope: Scope, operator: BinaryOperator): Operator[] {
  const [string, object, bool] = [typeOfKind(scope, 'string'), typeOfKind(scope, 'object'), typeOfKind(scope, 'bool')];
  if (isEquality(operator)) {
    const apply: Operator['apply'] = (_, left, right) =>
      scope.overlay.scalar(bool, haveSameText(left, right) === (operator === '=='));
    return [{ parameters: [string, string], result: bool, folds: true, apply }];
  }
  if (operator !== '+') return [];
  const apply: Operator['apply'] = (_, ...values) =>
    scope.overlay.string(values.map((value) => textOf(scope, value)).join(''));
  return [
    { parameters: [string, string], result: string, folds: true, apply },
    { parameters: [string, object], result: string, folds: false, apply },
    { parameters: [object, string], result: string, folds: false, apply },
  ];
}

export function haveSameText(left: Value, right: Value): boolean {
  if (left.isNull || right.isNull) return left.isNull === right.isNull;
  return left.length === right.length && left.text() === right.text();
}
