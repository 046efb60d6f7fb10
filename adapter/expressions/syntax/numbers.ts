import { syntaxError } from '../../errors/expressions';
import { nearestDecimal } from '../primitives/decimals';
import { ArithmeticFault, fits, type IntegerKind, nearestSingle, type Numeric } from '../primitives/primitive';

const DIGITS = String.raw`\d(?:_*\d)*`;
const INTEGER = new RegExp(String.raw`^(0x(?:_*[\da-f])+|0b(?:_*[01])+|${DIGITS})(ul|lu|u|l)?$`);
const REAL = new RegExp(String.raw`^(${DIGITS})?(?:\.(${DIGITS}))?(?:e([+-]?${DIGITS}))?([fdm])?$`);

/** Takes in trailing letters as well, so that `12ab` is one bad number and not a number and a name. */
export const NUMBER = /0[xb]\w*|(?:\d[\d_]*(?:\.\d[\d_]*)?|\.\d[\d_]*)(?:e[+-]\d)?\w*/iy;

/** Beyond this power of ten every type has long overflowed or reached zero. */
const EXPONENT_LIMIT = 400;

export function parseNumber(text: string): Numeric {
  const [, digits, suffix = ''] = INTEGER.exec(text.toLowerCase()) ?? [];
  const number = digits === undefined ? parseReal(text) : parseInteger(BigInt(digits.replaceAll('_', '')), suffix);
  if (!number) throw syntaxError(`the number ${text} is too large for its type`);
  return number;
}

function parseInteger(value: bigint, suffix: string): Numeric | undefined {
  const kind = (['int', 'uint', 'long', 'ulong'] satisfies IntegerKind[])
    .filter((candidate) => [...suffix].every((letter) => candidate.includes(letter)))
    .find((candidate) => fits(value, candidate));
  return kind && { kind, value };
}

function parseReal(text: string): Numeric | undefined {
  if (!REAL.test(text.toLowerCase())) throw syntaxError(`${text} is not a number`);
  const [, whole = '', fraction = '', exponent = '0', suffix] = REAL.exec(text.toLowerCase().replaceAll('_', '')) ?? [];
  const digits = BigInt(whole + fraction);
  const limit = EXPONENT_LIMIT + text.length;
  const power = Math.min(Math.max(Number(exponent) - fraction.length, -limit), limit);
  if (suffix === 'm') return parseDecimal(digits, power);
  const value =
    suffix === 'f'
      ? nearestSingle(digits * 10n ** BigInt(Math.max(power, 0)), 10n ** BigInt(Math.max(-power, 0)))
      : Number(`${digits}e${power}`);
  return Number.isFinite(value) ? { kind: suffix === 'f' ? 'float' : 'double', value } : undefined;
}

function parseDecimal(digits: bigint, power: number): Numeric | undefined {
  try {
    return { kind: 'decimal', value: nearestDecimal(false, digits, -power) };
  } catch (error) {
    if (error instanceof ArithmeticFault) return undefined;
    throw error;
  }
}
