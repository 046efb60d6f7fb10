/** Floating-point numbers as .NET prints them in the invariant culture: the shortest text that reads back the same. */

/** The number 0.`digits` × 10^`scale`. */
interface Digits {
  digits: string;
  scale: number;
}

interface BinaryFormat {
  significandBits: number;
  /** The power of two of the smallest number. */
  leastExponent: number;
  /** A number with more digits than this before its point is written in E notation. */
  plainDigits: number;
}

const DOUBLE: BinaryFormat = { significandBits: 53, leastExponent: -1074, plainDigits: 17 };
const SINGLE: BinaryFormat = { significandBits: 24, leastExponent: -149, plainDigits: 9 };
const HALF: BinaryFormat = { significandBits: 11, leastExponent: -24, plainDigits: 5 };

export function formatDouble(value: number): string {
  return formatFloat(value, DOUBLE);
}

export function formatSingle(value: number): string {
  return formatFloat(Math.fround(value), SINGLE);
}

export function formatHalf(bits: number): string {
  return formatFloat(halfToNumber(bits), HALF);
}

function halfToNumber(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction : fraction + 0x400) * 2 ** (Math.max(exponent, 1) - 25);
}

function formatFloat(value: number, format: BinaryFormat): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  return (value < 0 ? '-' : '') + layOut(shortestDigits(Math.abs(value), format), format);
}

function layOut({ digits, scale }: Digits, { plainDigits }: BinaryFormat): string {
  if (scale > plainDigits || scale < -3) {
    const exponent = String(Math.abs(scale - 1)).padStart(2, '0');
    return `${withPoint(digits, 1)}E${scale > 0 ? '+' : '-'}${exponent}`;
  }
  return scale > 0 ? withPoint(digits, scale) : `0.${'0'.repeat(-scale)}${digits}`;
}

function withPoint(digits: string, position: number): string {
  if (digits.length <= position) return digits.padEnd(position, '0');
  return `${digits.slice(0, position)}.${digits.slice(position)}`;
}

/** A positive, finite double as `significand` × 2^`exponent`, with a significand of at most 53 bits. */
export function splitDouble(value: number): { significand: bigint; exponent: number } {
  const [bits = 0n] = new BigUint64Array(Float64Array.of(value).buffer);
  const biased = Number(bits >> 52n);
  const fraction = BigInt.asUintN(52, bits);
  return { significand: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

/**
 * The value, and how far below and above it a text may lie and still be read as it, in units of 2^`exponent`. The gap
 * below a power of two is half as wide as the one above.
 */
function roundingInterval(value: number, format: BinaryFormat) {
  const wide = splitDouble(value);
  const exponent = Math.max(wide.exponent + DOUBLE.significandBits - format.significandBits, format.leastExponent);
  const significand = wide.significand >> BigInt(exponent - wide.exponent);
  const isPowerOfTwo = significand === 1n << BigInt(format.significandBits - 1);
  const ownsEnds = significand % 2n === 0n;
  return { exact: significand * 4n, below: isPowerOfTwo ? 1n : 2n, above: 2n, exponent: exponent - 2, ownsEnds };
}

/** Tries ever finer decimal steps until a multiple of one falls within the rounding interval. */
function shortestDigits(value: number, format: BinaryFormat): Digits {
  const { exact, below, above, exponent, ownsEnds } = roundingInterval(value, format);
  const within = (distance: bigint, gap: bigint) => (ownsEnds ? distance <= gap : distance < gap);
  for (let power = Math.ceil(Math.log10(value)); ; power--) {
    const unit = 2n ** BigInt(Math.max(exponent, 0)) * 10n ** BigInt(Math.max(-power, 0));
    const step = 2n ** BigInt(Math.max(-exponent, 0)) * 10n ** BigInt(Math.max(power, 0));
    const [floor, rest] = [(exact * unit) / step, (exact * unit) % step];
    const [down, up] = [within(rest, below * unit), within(step - rest, above * unit)];
    if (!down && !up) continue;
    const nearerAbove = rest * 2n > step || (rest * 2n === step && floor % 2n === 1n);
    const text = String((down && up ? nearerAbove : up) ? floor + 1n : floor);
    return { digits: text.replace(/0+$/, ''), scale: power + text.length };
  }
}
