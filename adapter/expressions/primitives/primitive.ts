import type { ArithmeticException } from '../../errors/expressions';
import type { RuntimeProfile } from '../../runtime/profile';
import type { Decimal } from '../../values/text/decimal';

const INTEGERS = {
  sbyte: { bits: 8, signed: true },
  byte: { bits: 8, signed: false },
  short: { bits: 16, signed: true },
  ushort: { bits: 16, signed: false },
  char: { bits: 16, signed: false },
  int: { bits: 32, signed: true },
  uint: { bits: 32, signed: false },
  long: { bits: 64, signed: true },
  ulong: { bits: 64, signed: false },
  nint: { bits: 64, signed: true },
  nuint: { bits: 64, signed: false },
} as const;

export type IntegerKind = keyof typeof INTEGERS;
export type FloatKind = 'float' | 'double';
export type NumericKind = IntegerKind | FloatKind | 'decimal';
export type PrimitiveKind = NumericKind | 'bool';

export type Integer = { kind: IntegerKind; value: bigint };
export type Numeric = Integer | { kind: FloatKind; value: number } | { kind: 'decimal'; value: Decimal };

/** A value of one of C#'s simple types, tagged with its keyword. */
export type Primitive = Numeric | { kind: 'bool'; value: boolean };

/** Who does a piece of arithmetic, and whether an integer that does not fit is an error or wraps. */
export interface Arithmetic {
  checked: boolean;
  /** The runtime, or the compiler where it folds constants. They differ in edge cases. */
  by: RuntimeProfile | 'compiler';
  /** For the compiler: the runtime that it compiles for. */
  target?: RuntimeProfile;
}

/** The exception that a piece of arithmetic throws. Among constants it is a compile error instead. */
export class ArithmeticFault extends Error {
  constructor(readonly exception: ArithmeticException = 'OverflowException') {
    super(exception);
  }
}

export function isIntegerKind(kind: string | undefined): kind is IntegerKind {
  return kind !== undefined && Object.hasOwn(INTEGERS, kind);
}

export function isInteger(primitive: Primitive): primitive is Integer {
  return typeof primitive.value === 'bigint';
}

export function isZero({ kind, value }: Numeric): boolean {
  return Number(kind === 'decimal' ? value.magnitude : value) === 0;
}

export function isSigned(kind: IntegerKind): boolean {
  return INTEGERS[kind].signed;
}

export function bitsOf(kind: IntegerKind): number {
  return INTEGERS[kind].bits;
}

export function rangeOf(kind: IntegerKind): { min: bigint; max: bigint } {
  const count = 1n << BigInt(bitsOf(kind));
  return isSigned(kind) ? { min: -count / 2n, max: count / 2n - 1n } : { min: 0n, max: count - 1n };
}

export function wrap(value: bigint, kind: IntegerKind): bigint {
  return isSigned(kind) ? BigInt.asIntN(bitsOf(kind), value) : BigInt.asUintN(bitsOf(kind), value);
}

export function fits(value: bigint, kind: IntegerKind): boolean {
  return wrap(value, kind) === value;
}

export function toInteger(value: bigint, kind: IntegerKind, checked: boolean): Integer {
  if (checked && !fits(value, kind)) throw new ArithmeticFault();
  return { kind, value: wrap(value, kind) };
}

export function divideHalfToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceRest = (dividend % divisor) * 2n;
  return twiceRest > divisor || (twiceRest === divisor && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** The float nearest to a fraction. Going by way of a double would round twice. */
export function nearestSingle(numerator: bigint, denominator = 1n): number {
  if (numerator < 0n) return -nearestSingle(-numerator, denominator);
  const scaled = (exponent: number): [bigint, bigint] =>
    exponent < 0 ? [numerator << BigInt(-exponent), denominator] : [numerator, denominator << BigInt(exponent)];
  const estimate = numerator.toString(2).length - denominator.toString(2).length - 24;
  const [top, bottom] = scaled(estimate);
  const exponent = Math.max(top / bottom >= 1n << 24n ? estimate + 1 : estimate, -149);
  return Math.fround(Number(divideHalfToEven(...scaled(exponent))) * 2 ** exponent);
}
