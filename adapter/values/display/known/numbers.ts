import { Decimal } from '../../text/decimal';
import { formatHalf } from '../../text/floats';
import type { Value } from '../../value';
import { requireValid } from '../collections/collection';
import { integerText } from '../scalar-text';
import { ellipsis, type Writer } from '../view';
import { bigField, type Forms } from './form';

const wideSize = 16;
/** In words of 32 bits. Writing a number in decimal takes far longer than reading it. */
const longestNumber = { shown: 400, whole: 2 ** 18 };

function decimalText(value: Value): string {
  const decimal = Decimal.fromBytes(value.bytes());
  requireValid(value, decimal.scale <= Decimal.MAX_SCALE);
  return decimal.toString();
}

const wideBits = (value: Value): bigint => (bigField(value, '_upper') << 64n) | bigField(value, '_lower');

/** A small one is all in its sign. */
function bigIntegerText(value: Value, { format }: Writer): string {
  const sign = bigField(value, '_sign');
  const words = value.field('_bits');
  const minus = sign < 0n ? '-' : '';
  let magnitude = sign < 0n ? -sign : sign;
  if (!words.isNull) {
    const { length } = words;
    requireValid(value, length > 0);
    if (length > longestNumber[format.whole ? 'whole' : 'shown']) return `${minus}${ellipsis} (${length * 4} bytes)`;
    magnitude = BigInt(
      `0x${Buffer.from(words.elements.read(length * 4))
        .reverse()
        .toString('hex')}`,
    );
  }
  return minus + (format.hex ? `0x${magnitude.toString(16)}` : String(magnitude));
}

function guidText(value: Value): string {
  const bytes = Buffer.from(value.bytes());
  bytes.subarray(0, 4).reverse();
  bytes.subarray(4, 8).swap16();
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export const numberForms: Forms = {
  'System.Decimal': { isAtom: true, text: decimalText },
  'System.Half': { isAtom: true, text: (value) => formatHalf(value.field('_value').number()) },
  'System.Int128': {
    isAtom: true,
    text: (value, { format }) => integerText(BigInt.asIntN(128, wideBits(value)), wideSize, format),
  },
  'System.UInt128': { isAtom: true, text: (value, { format }) => integerText(wideBits(value), wideSize, format) },
  'System.Numerics.BigInteger': { isAtom: true, text: bigIntegerText },
  'System.Guid': { isAtom: true, text: guidText },
};
