/** C#'s predefined operators, on operands that are already promoted to the operator's own types. */
import type { Decimal } from '../../values/text/decimal';
import * as decimals from './decimals';
import {
  type Arithmetic,
  ArithmeticFault,
  bitsOf,
  fits,
  type Integer,
  isInteger,
  type Primitive,
  toInteger,
} from './primitive';

export type PrefixOperator = '+' | '-' | '!' | '~';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type Calculation = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>' | '>>>';

type Operations<T> = Partial<Record<Calculation, (left: T, right: T) => T>>;

/** Each by the order of its operands: negative, zero, positive, or NaN where they have none. */
const COMPARISONS: Record<Comparison, (order: number) => boolean> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const ON_BOOLS: Operations<boolean> = { '&': (a, b) => a && b, '|': (a, b) => a || b, '^': (a, b) => a !== b };

const ON_FLOATS: Operations<number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

const ON_DECIMALS: Operations<Decimal> = {
  '+': decimals.add,
  '-': (a, b) => decimals.add(a, decimals.negate(b)),
  '*': decimals.multiply,
  '/': decimals.divide,
  '%': decimals.remainder,
};

export function isComparison(operator: string): operator is Comparison {
  return Object.hasOwn(COMPARISONS, operator);
}

export function applyPrefix(operator: PrefixOperator, operand: Primitive, { checked }: Arithmetic): Primitive {
  if (operator === '+') return operand;
  if (operand.kind === 'bool') return { kind: 'bool', value: !operand.value };
  if (operand.kind === 'decimal') return { kind: 'decimal', value: decimals.negate(operand.value) };
  if (!isInteger(operand)) return { kind: operand.kind, value: -operand.value };
  return operator === '~'
    ? toInteger(~operand.value, operand.kind, false)
    : toInteger(-operand.value, operand.kind, checked);
}

export function compare(operator: Comparison, left: Primitive, right: Primitive): boolean {
  return COMPARISONS[operator](orderOf(left, right));
}

function orderOf(left: Primitive, right: Primitive): number {
  if (left.kind === 'decimal' && right.kind === 'decimal') return decimals.compare(left.value, right.value);
  if (left.value === right.value) return 0;
  if (left.value < right.value) return -1;
  return left.value > right.value ? 1 : NaN;
}

export function calculate(operator: Calculation, left: Primitive, right: Primitive, arithmetic: Arithmetic): Primitive {
  const apply = <T>(operations: Operations<T>, first: T, second: T): T => {
    const operation = operations[operator];
    if (!operation) throw new Error(`no operator ${operator} on ${left.kind}`);
    return operation(first, second);
  };
  if (isInteger(left) && isInteger(right)) return calculateInteger(operator, left, right.value, arithmetic);
  if (left.kind === 'bool' && right.kind === 'bool') {
    return { kind: 'bool', value: apply(ON_BOOLS, left.value, right.value) };
  }
  if (left.kind === 'decimal' && right.kind === 'decimal') {
    return { kind: 'decimal', value: apply(ON_DECIMALS, left.value, right.value) };
  }
  // A double has over twice the digits of a float, so rounding its result again is the same as rounding once.
  const value = apply(ON_FLOATS, Number(left.value), Number(right.value));
  return left.kind === 'float' ? { kind: 'float', value: Math.fround(value) } : { kind: 'double', value };
}

function calculateInteger(operator: Calculation, left: Integer, right: bigint, arithmetic: Arithmetic): Integer {
  const { kind, value } = left;
  const count = right & BigInt(bitsOf(kind) - 1);
  switch (operator) {
    case '+':
      return toInteger(value + right, kind, arithmetic.checked);
    case '-':
      return toInteger(value - right, kind, arithmetic.checked);
    case '*':
      return toInteger(value * right, kind, arithmetic.checked);
    case '/':
    case '%':
      return divideInteger(operator, left, right, arithmetic);
    case '&':
      return { kind, value: value & right };
    case '|':
      return { kind, value: value | right };
    case '^':
      return { kind, value: value ^ right };
    case '<<':
      return toInteger(value << count, kind, false);
    case '>>':
      return { kind, value: value >> count };
    case '>>>':
      return toInteger(BigInt.asUintN(bitsOf(kind), value) >> count, kind, false);
  }
}

function divideInteger(operator: '/' | '%', { kind, value }: Integer, divisor: bigint, how: Arithmetic): Integer {
  if (divisor === 0n) throw new ArithmeticFault('DivideByZeroException');
  // Dividing the least integer by -1 traps in the processor, checked or not, and for the remainder too.
  if (how.by !== 'compiler' && !fits(value / divisor, kind)) throw new ArithmeticFault();
  return toInteger(operator === '/' ? value / divisor : value % divisor, kind, how.checked);
}
