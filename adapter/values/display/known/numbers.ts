import { findMethod } from '../../../target/types/members';
import { namedPart } from '../../../target/types/type';
import { Decimal } from '../../text/decimal';
import { formatHalf } from '../../text/floats';
import type { Value } from '../../value';
import { requireValid } from '../collections/collection';
import { integerText } from '../scalar-text';
import { ellipsis, type Writer } from '../view';
import { bigField, type Form, type Forms } from './form';

const wideSize = 16;
/** In bytes. Writing a number in decimal takes far longer than reading it. */
const longestNumber = { shown: 1600, whole: 2 ** 20 };

function decimalText(value: Value): string {
  const decimal = Decimal.fromBytes(value.bytes());
  requireValid(value, decimal.scale <= Decimal.MAX_SCALE);
  return decimal.toString();
}

const wideBits = (value: Value): bigint => (bigField(value, '_upper') << 64n) | bigField(value, '_lower');

/** A small value is stored in the sign field alone. */
function bigIntegerText(value: Value, { format }: Writer): string {
  const sign = bigField(value, '_sign');
  const words = value.field('_bits');
  const minus = sign < 0n ? '-' : '';
  let magnitude = sign < 0n ? -sign : sign;
  if (!words.isNull) {
    requireValid(value, magnitude === 1n && words.length > 0);
    const wordSize = words.layout.sizeOf(words.element(0).type);
    const size = words.length * wordSize;
    requireValid(value, words.element(words.length - 1).number() !== 0);
    if (size > longestNumber[format.whole ? 'whole' : 'shown']) return `${minus}${ellipsis} (${size} bytes)`;
    magnitude = BigInt(`0x${Buffer.from(words.elements.read(size)).reverse().toString('hex')}`);
  }
  return minus + (format.hex ? `0x${magnitude.toString(16)}` : String(magnitude));
}

function guidText(value: Value): string {
  const bytes = Buffer.from(value.bytes());
  bytes.subarray(0, 4).reverse();
  bytes.subarray(4, 8).swap16();
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** A number that is written by its own `ToString`, in the invariant culture as all numbers are. */
const invariant: Form = {
  isAtom: true,
  text(value, { scope: { target, invoker }, isSpent }) {
    const type = namedPart(value.type);
    const toString = type && findMethod(type, 'ToString', [target.types.core('System.IFormatProvider')]);
    const getter = findMethod(target.types.core('System.Globalization.NumberFormatInfo'), 'get_InvariantInfo', 0);
    const provider = getter && !isSpent() ? invoker.invoke(getter, undefined, []) : undefined;
    return toString && provider && invoker.invoke(toString, value, [provider])?.text();
  },
};

export const numberForms: Forms = {
  'System.Decimal': { isAtom: true, text: decimalText },
  'System.Half': { isAtom: true, text: (value) => formatHalf(value.field('_value').number()) },
  'System.Int128': {
    isAtom: true,
    text: (value, { format }) => integerText(BigInt.asIntN(128, wideBits(value)), wideSize, format),
  },
  'System.UInt128': { isAtom: true, text: (value, { format }) => integerText(wideBits(value), wideSize, format) },
  'System.Numerics.BigInteger': { isAtom: true, text: bigIntegerText },
  'System.Numerics.BFloat16': invariant,
  'System.Numerics.Decimal32': invariant,
  'System.Numerics.Decimal64': invariant,
  'System.Numerics.Decimal128': invariant,
  'System.Guid': { isAtom: true, text: guidText },
};
