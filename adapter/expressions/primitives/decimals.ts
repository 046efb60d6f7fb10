/**
 * System.Decimal's arithmetic. Each result is the exact one, rounded half to even until it fits. Its scale shows in
 * its text (1.10 is not printed as 1.1), so the scale follows the runtime too, quirks included.
 */
import { Decimal } from '../../values/text/decimal';
import { splitDouble } from '../../values/text/floats';
import { ArithmeticFault, divideHalfToEven, type FloatKind } from './primitive';

const ZERO = new Decimal(false, 0n, 0);

function powerOfTen(power: number): bigint {
  return 10n ** BigInt(power);
}

/** The decimal nearest to `numerator` / `denominator` / 10^`scale`, at that scale or the finest one that fits. */
export function nearestDecimal(negative: boolean, numerator: bigint, scale: number, denominator = 1n): Decimal {
  if (scale < 0) return nearestDecimal(negative, numerator * powerOfTen(-scale), 0, denominator);
  for (let kept = Math.min(scale, Decimal.MAX_SCALE); kept >= 0; kept--) {
    const magnitude = divideHalfToEven(numerator, denominator * powerOfTen(scale - kept));
    if (magnitude <= Decimal.MAX_MAGNITUDE) return new Decimal(negative, magnitude, kept);
  }
  throw new ArithmeticFault();
}

function unitsAt(scale: number, value: Decimal): bigint {
  return (value.negative ? -value.magnitude : value.magnitude) * powerOfTen(scale - value.scale);
}

function aligned(left: Decimal, right: Decimal): [left: bigint, right: bigint, scale: number] {
  const scale = Math.max(left.scale, right.scale);
  return [unitsAt(scale, left), unitsAt(scale, right), scale];
}

function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function withoutTrailingZeros({ negative, magnitude, scale }: Decimal, leastScale = 0): Decimal {
  for (; scale > leastScale && magnitude % 10n === 0n; scale--) magnitude /= 10n;
  return new Decimal(negative, magnitude, scale);
}

export function negate(value: Decimal): Decimal {
  return new Decimal(!value.negative, value.magnitude, value.scale);
}

export function compare(left: Decimal, right: Decimal): number {
  const [first, second] = aligned(left, right);
  return Math.sign(Number(first - second));
}

export function add(left: Decimal, right: Decimal): Decimal {
  const [first, second, scale] = aligned(left, right);
  const sum = first + second;
  if (sum !== 0n) return nearestDecimal(sum < 0n, absolute(sum), scale);
  const [coarser, finer] = left.scale > right.scale ? [right, left] : [left, right];
  return new Decimal((first === 0n && coarser.scale < scale ? finer : coarser).negative, 0n, scale);
}

export function multiply(left: Decimal, right: Decimal): Decimal {
  const scale = left.scale + right.scale;
  const product = left.magnitude * right.magnitude;
  // The runtime has a fast path for two 32-bit factors. The two paths differ in when a zero result loses its scale.
  const isShort = (left.magnitude | right.magnitude) >> 32n === 0n;
  if (isShort ? scale > Decimal.MAX_SCALE + 19 : product === 0n) return ZERO;
  return nearestDecimal(left.negative !== right.negative, product, scale);
}

export function divide(left: Decimal, right: Decimal): Decimal {
  if (right.magnitude === 0n) throw new ArithmeticFault('DivideByZeroException');
  const negative = left.negative !== right.negative;
  const scale = left.scale - right.scale;
  if (left.magnitude % right.magnitude === 0n) return nearestDecimal(negative, left.magnitude / right.magnitude, scale);
  const numerator = left.magnitude * powerOfTen(Decimal.MAX_SCALE - scale);
  return withoutTrailingZeros(nearestDecimal(negative, numerator, Decimal.MAX_SCALE, right.magnitude));
}

export function remainder(left: Decimal, right: Decimal): Decimal {
  if (right.magnitude === 0n) throw new ArithmeticFault('DivideByZeroException');
  const [dividend, divisor, scale] = aligned(left, right);
  if (absolute(dividend) < absolute(divisor)) return left;
  return new Decimal(left.negative, absolute(dividend % divisor), scale);
}

export function fromInteger(value: bigint): Decimal {
  return new Decimal(value < 0n, absolute(value), 0);
}

export function truncate(value: Decimal): bigint {
  return unitsAt(value.scale, value) / powerOfTen(value.scale);
}

/** With no more places than the number has. */
export function nearestToFloat(value: number): Decimal {
  if (!Number.isFinite(value)) throw new ArithmeticFault();
  if (value === 0) return ZERO;
  let { significand, exponent } = splitDouble(Math.abs(value));
  for (; significand % 2n === 0n; exponent++) significand /= 2n;
  const places = Math.max(-exponent, 0);
  const nearest = nearestDecimal(value < 0, (significand << BigInt(exponent + places)) * 5n ** BigInt(places), places);
  return nearest.magnitude === 0n ? ZERO : nearest;
}

export function nearestFloat({ negative, magnitude, scale }: Decimal, kind: FloatKind): number {
  const sign = negative ? -1 : 1;
  if (kind === 'double') return sign * Number(`${magnitude}e-${scale}`);
  // Some 50 bits, of which the last tells whether any were dropped, so that they round as the whole quotient would.
  const shift = 50 + powerOfTen(scale).toString(2).length - magnitude.toString(2).length;
  const [dividend, divisor] = [
    magnitude << BigInt(Math.max(shift, 0)),
    powerOfTen(scale) << BigInt(Math.max(-shift, 0)),
  ];
  const quotient = (dividend / divisor) | (dividend % divisor === 0n ? 0n : 1n);
  return sign * Math.fround(Number(quotient) * 2 ** -shift);
}

/** Before .NET 11, the runtime keeps 15 digits of a double and 7 of a float, and finds them in floating point, errors and all. */
export function fromFloat(value: number, kind: FloatKind): Decimal {
  const digits = kind === 'double' ? 15 : 7;
  const exponent = splitDouble(Math.abs(value)).exponent + 53;
  if (exponent < -94) return ZERO;
  if (exponent > 96) throw new ArithmeticFault();
  const [scaled, scale] = scaleToDigits(Math.abs(value), exponent, digits);
  const { significand, exponent: shift } = splitDouble(scaled);
  const magnitude = divideHalfToEven(significand, 1n << BigInt(-shift));
  if (magnitude === 0n) return ZERO;
  return withoutTrailingZeros(nearestDecimal(value < 0, magnitude, scale), Math.max(scale - digits + 1, 0));
}

function scaleToDigits(value: number, binaryExponent: number, digits: number): [scaled: number, scale: number] {
  const tenTo = (power: number) => Number(powerOfTen(power));
  const decimalExponent = (binaryExponent * 19728) >> 16; // log10(2), in 65536ths
  let scale = Math.min(digits - 1 - decimalExponent, Decimal.MAX_SCALE);
  if (scale === -1 && value < tenTo(digits)) scale = 0;
  const scaled = scale < 0 ? value / tenTo(-scale) : value * tenTo(scale);
  return scaled < tenTo(digits - 1) && scale < Decimal.MAX_SCALE ? [scaled * 10, scale + 1] : [scaled, scale];
}
