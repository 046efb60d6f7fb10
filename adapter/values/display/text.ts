// The one line of text that stands for a value.
import { attempt } from '../../errors/failure';
import { pointerSize } from '../../target/memory';
import { simpleName, typeName } from '../../target/types/names';
import { type ArrayType, Field, type NamedType } from '../../target/types/type';
import type { Value } from '../value';
import { membersOf } from './members';
import { hexText, scalarText, stringText } from './scalar-text';
import { ellipsis, type Format, type View, type Writer } from './view';

const budget = { depth: 6, parts: 200, summaryMembers: 5, summaryCharacters: 80 };

export function valueText(value: Value, view: View): string {
  let parts = 0;
  const writerAt = (depth: number, format: Format): Writer => ({
    ...view,
    format,
    depth,
    inner(part, own) {
      if (depth >= budget.depth || ++parts > budget.parts) return ellipsis;
      return attempt(() => write(part, writerAt(depth + 1, { ...format, unquoted: false, ...own }))) ?? '?';
    },
  });
  return write(value, writerAt(0, view.format));
}

function write(declared: Value, writer: Writer): string {
  const value = declared.actual;
  const { type } = value;
  if (type.kind === 'pointer' || (type.kind === 'opaque' && type.shape === 'functionPointer')) {
    return hexText(value.bytes().readBigUInt64LE(), pointerSize);
  }
  if (value.isNull) return 'null';
  if (type.kind === 'array') return arrayText(value, type);
  if (type.kind !== 'named') return `{${typeName(type)}}`;
  if (type.primitive === 'string') return stringText(value, writer.format, writer.depth > 0);
  if (type.nullableOf) return value.field('hasValue').scalar() ? write(value.field('value'), writer) : 'null';
  return scalarText(value, writer.format) ?? summary(value, type, writer);
}

/** `{int[2, 3]}`, or `{int[2][]}` for an array of arrays. */
function arrayText(array: Value, type: ArrayType): string {
  const bounds = array.dimensions.map(({ lowerBound, length }) =>
    lowerBound === 0 ? length : `${lowerBound}..${lowerBound + length - 1}`,
  );
  let { element } = type;
  while (element.kind === 'array') element = element.element;
  const name = typeName(element);
  const ranks = typeName(type).slice(name.length);
  return `{${name}${ranks.replace(/^\[,*\]/, `[${bounds.join(', ')}]`)}}`;
}

/** The first public fields and automatic properties, for an object that has no text of its own. */
function summary(value: Value, type: NamedType, writer: Writer): string {
  const parts: string[] = [];
  const members = writer.depth > 0 || writer.format.raw ? [] : membersOf(type);
  for (const { storage, label, isPublic, isStatic, browsing } of members) {
    if (!(storage instanceof Field) || !isPublic || isStatic || browsing !== 'shown') continue;
    const isFull = parts.length === budget.summaryMembers || parts.join().length > budget.summaryCharacters;
    parts.push(isFull ? ellipsis : `${label} = ${writer.inner(value.fieldOf(storage))}`);
    if (isFull) break;
  }
  return parts.length > 0 ? `${simpleName(type.definition)} { ${parts.join(', ')} }` : `{${typeName(type)}}`;
}
