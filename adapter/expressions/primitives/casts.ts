import { dependsOnMachine } from '../../errors/expressions';
import { platform } from '../../platform';
import type { Decimal } from '../../values/text/decimal';
import { fromFloat, fromInteger, nearestFloat, nearestToFloat, truncate } from './decimals';
import {
  type Arithmetic,
  ArithmeticFault,
  bitsOf,
  fits,
  type FloatKind,
  type Integer,
  type IntegerKind,
  isInteger,
  isIntegerKind,
  isSigned,
  nearestSingle,
  type Numeric,
  type NumericKind,
  rangeOf,
  toInteger,
  wrap,
} from './primitive';

const WIDER_INTEGERS: Record<IntegerKind, readonly IntegerKind[]> = {
  sbyte: ['short', 'int', 'long', 'nint'],
  byte: ['short', 'ushort', 'int', 'uint', 'long', 'ulong', 'nint', 'nuint'],
  short: ['int', 'long', 'nint'],
  ushort: ['int', 'uint', 'long', 'ulong', 'nint', 'nuint'],
  char: ['ushort', 'int', 'uint', 'long', 'ulong', 'nint', 'nuint'],
  int: ['long', 'nint'],
  uint: ['long', 'ulong', 'nuint'],
  nint: ['long'],
  nuint: ['ulong'],
  long: [],
  ulong: [],
};

/** Whether C# converts one numeric type to another without a cast. */
export function widens(from: NumericKind, to: NumericKind): boolean {
  if (!isIntegerKind(from)) return from === 'float' && to === 'double';
  return !isIntegerKind(to) || WIDER_INTEGERS[from].includes(to);
}

/** Whether a constant converts without a cast because its value fits, as in `byte b = 1`. */
export function narrowsAsConstant(constant: Numeric, to: NumericKind): boolean {
  if (!isInteger(constant) || !isIntegerKind(to) || to === 'char') return false;
  return (constant.kind === 'int' || (constant.kind === 'long' && to === 'ulong')) && fits(constant.value, to);
}

export function castNumber(source: Numeric, to: NumericKind, arithmetic: Arithmetic): Numeric {
  if (source.kind === to) return source;
  if (isIntegerKind(to)) return castToInteger(source, to, arithmetic);
  if (to !== 'decimal') return { kind: to, value: castToFloat(source, to, arithmetic) };
  if (isInteger(source)) return { kind: to, value: fromInteger(source.value) };
  return source.kind === 'decimal'
    ? source
    : { kind: to, value: floatToDecimal(source.value, source.kind, arithmetic) };
}

/** The compiler folds a conversion by the rules of the runtime that it runs on, which need not be the program's. */
function eitherWay<Result extends number | Decimal>(
  { by, target }: Arithmetic,
  exact: () => Result,
  rough: () => Result,
): Result {
  if (by !== 'compiler') return by.has('exactDecimalConversions') ? exact() : rough();
  if (target?.has('exactDecimalConversions') && String(exact()) !== String(rough())) {
    throw dependsOnMachine('The last digits of a constant that is converted to or from decimal');
  }
  return rough();
}

const floatToDecimal = (value: number, kind: FloatKind, arithmetic: Arithmetic): Decimal =>
  eitherWay(
    arithmetic,
    () => nearestToFloat(value),
    () => fromFloat(value, kind),
  );

function castToInteger(source: Numeric, to: IntegerKind, arithmetic: Arithmetic): Integer {
  if (isInteger(source)) return toInteger(source.value, to, arithmetic.checked);
  if (source.kind === 'decimal') {
    // A decimal checks its range even in unchecked code. It reaches the native integers by way of the 64-bit ones.
    return toInteger(truncate(source.value), to, true);
  }
  const whole = Number.isFinite(source.value) ? BigInt(Math.trunc(source.value)) : undefined;
  if (whole !== undefined && fits(whole, to)) return { kind: to, value: whole };
  if (arithmetic.checked) throw new ArithmeticFault();
  return { kind: to, value: castOutOfRange(source.value, to, arithmetic) };
}

/** The language leaves this open. .NET 9 and later saturate; .NET 8 gives what the processor gives. */
function castOutOfRange(value: number, to: IntegerKind, arithmetic: Arithmetic): bigint {
  const { by } = arithmetic;
  const isSmall = bitsOf(to) < 32;
  if (by === 'compiler' || by.isNewer || (!by.has('saturatingConversions') && !isSmall && !isSigned(to))) {
    throw dependsOnMachine(`A cast to ${to} of a number outside its range`);
  }
  if (isSmall && !by.has('saturatingSmallConversions'))
    return wrap(castToInteger({ kind: 'double', value }, 'int', arithmetic).value, to);
  const { min, max } = rangeOf(to);
  if (!by.has('saturatingConversions') && !platform.processor.saturatesConversions) return min;
  if (Number.isNaN(value)) return 0n;
  return value < 0 ? min : max;
}

function castToFloat(source: Numeric, to: FloatKind, arithmetic: Arithmetic): number {
  if (isInteger(source)) return integerToFloat(source, to, arithmetic);
  const rounded = (value: number): number => (to === 'float' ? Math.fround(value) : value);
  if (source.kind !== 'decimal') return rounded(source.value);
  return eitherWay(
    arithmetic,
    () => nearestFloat(source.value, to),
    () => rounded(decimalToDouble(source.value, arithmetic)),
  );
}

/** Older runtimes round a 64-bit unsigned integer twice, unless the processor has an instruction for it. */
function integerToFloat({ kind, value }: Integer, to: FloatKind, { by }: Arithmetic): number {
  const nearest = to === 'float' ? nearestSingle(value) : Number(value);
  if (isSigned(kind) || (by !== 'compiler' && by.has('exactUnsignedToFloat'))) return nearest;
  const viaLong = Number(wrap(value, 'long')) + (fits(value, 'long') ? 0 : 2 ** 64);
  const asDouble = by === 'compiler' || by.has('exactUnsignedToDouble') ? nearest : viaLong;
  const roundedTwice = to === 'float' ? Math.fround(Number(value)) : asDouble;
  if (roundedTwice !== nearest) throw dependsOnMachine(`The last digit of ${value} as a ${to}`);
  return nearest;
}

function decimalToDouble({ negative, magnitude, scale }: Decimal, arithmetic: Arithmetic): number {
  const low = integerToFloat({ kind: 'ulong', value: wrap(magnitude, 'ulong') }, 'double', arithmetic);
  const value = (low + Number(magnitude >> 64n) * 2 ** 64) / Number(10n ** BigInt(scale));
  return negative ? -value : value;
}
