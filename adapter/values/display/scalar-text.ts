import type { NamedType } from '../../target/types/type';
import { decodeScalar, isScalarName, type ScalarName } from '../scalars';
import { formatDouble, formatSingle } from '../text/floats';
import { quoteChar, quoteString } from '../text/literals';
import { scalarName, type Value } from '../value';
import { ellipsis, type Format } from './view';

export const hexText = (value: bigint, size: number): string =>
  `0x${BigInt.asUintN(size * 8, value)
    .toString(16)
    .padStart(size * 2, '0')}`;

export const integerText = (value: bigint, size: number, format: Format): string =>
  format.hex ? hexText(value, size) : String(value);

export function primitiveText(name: ScalarName, bytes: Buffer, format: Format): string {
  const value = decodeScalar(name, bytes);
  if (typeof value === 'boolean') return String(value);
  if (name === 'float') return formatSingle(Number(value));
  if (name === 'double') return formatDouble(Number(value));
  const number = integerText(BigInt(value), bytes.length, format);
  if (name !== 'char') return number;
  return format.unquoted ? String.fromCharCode(Number(value)) : `${number} ${quoteChar(Number(value))}`;
}

interface EnumMember {
  name: string;
  bits: bigint;
}

const knownMembers = new WeakMap<NamedType, EnumMember[]>();

const bitsIn = (bytes: Buffer): bigint => bytes.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);

function membersOf(type: NamedType): EnumMember[] {
  let members = knownMembers.get(type);
  if (!members) {
    members = type.definition.fields.flatMap(({ name, constant }) =>
      constant && isScalarName(constant.type) && 'bytes' in constant ? [{ name, bits: bitsIn(constant.bytes) }] : [],
    );
    knownMembers.set(type, members);
  }
  return members;
}

/** The members that make up an enum's value, chosen as .NET chooses them. None where they do not add up to it. */
export function enumNames(type: NamedType, bytes: Buffer): string[] {
  const members = membersOf(type);
  let rest = bitsIn(bytes);
  const exact = members.find(({ bits }) => bits === rest);
  if (exact) return [exact.name];
  if (!type.hasAttribute('System.FlagsAttribute')) return [];
  const names: string[] = [];
  for (const { name, bits } of members.toSorted((a, b) => Number(b.bits - a.bits))) {
    if (bits === 0n || (rest & bits) !== bits) continue;
    names.unshift(name);
    rest &= ~bits;
  }
  return rest === 0n ? names : [];
}

/** Of a primitive or an enum; nothing for any other value. */
export function scalarText(value: Value, format: Format): string | undefined {
  const { type } = value;
  const name = scalarName(type);
  if (!name) return undefined;
  const names = type.kind === 'named' && type.isEnum ? enumNames(type, value.bytes()) : [];
  return names.length > 0 ? names.join(' | ') : primitiveText(name, value.bytes(), format);
}

/** Characters that can be read in part. */
export interface Characters {
  readonly length: number;
  text(limit: number): string;
}

const longestString = { alone: 4096, inside: 100, whole: 2 ** 26 };

const withoutHalfPair = (text: string): string => text.replace(/[\ud800-\udbff]$/, '');

const pieceLength = 2 ** 16;

/** What `stringText` gives for a whole string, in pieces that are short enough to be collected young. */
export function* stringPieces(string: Value, format: Format): Generator<string> {
  const { length } = string;
  const end = Math.min(length, longestString.whole);
  const quote = format.unquoted ? '' : '"';
  yield quote;
  for (let start = 0; start < end;) {
    const read = string.text(Math.min(pieceLength, end - start), start);
    const piece = start + read.length < length ? withoutHalfPair(read) : read;
    yield format.unquoted ? piece : quoteString(piece).slice(1, -1);
    start += start + read.length < end ? piece.length : read.length;
  }
  yield length > end ? `${ellipsis}${quote} (${length} characters)` : quote;
}

/** A cut string ends in `…` and, unless it is part of another value's text, its length. */
export function stringText(characters: Characters, format: Format, isInside = false): string {
  const limit = format.whole ? longestString.whole : isInside ? longestString.inside : longestString.alone;
  const { length } = characters;
  const read = characters.text(limit);
  const text = length > limit ? withoutHalfPair(read) + ellipsis : read;
  const shown = format.unquoted ? text : quoteString(text);
  return length > limit && !isInside ? `${shown} (${length} characters)` : shown;
}
