// The one line of text that stands for a value. For an object, the first of these that gives one: its author's
// `DebuggerDisplay`, a well-known form, the framework's `DebuggerDisplay`, its `ToString`, a summary of its fields.
import { attempt } from '../../errors/failure';
import { pointerSize } from '../../target/memory';
import { isAnonymous, simpleName, typeName } from '../../target/types/names';
import { type ArrayType, Field, type NamedType, namedPart } from '../../target/types/type';
import { unionValueGetter } from '../../target/types/unions';
import { braced } from '../text/braces';
import { printable } from '../text/literals';
import type { Value } from '../value';
import { type Advice, adviceFor } from './attributes';
import { rangeOf } from './collections/arrays';
import { collectionOf } from './collections/known';
import { isFSharpToString, nullCase, unionText } from './fsharp';
import { formOf, isWellKnown } from './known/forms';
import { type Member, membersOf } from './members';
import type { MemberAdvice } from './row';
import { hexText, integerText, scalarText, stringText } from './scalar-text';
import { displayText, type Part } from './templates';
import { isRecordToString, ownToString } from './to-string';
import { sourceType } from './type-text';
import { ellipsis, type Format, type View, type Writer } from './view';

const budget = { depth: 5, parts: 100 };
const fieldBudget = { summary: { members: 5, characters: 80 }, record: { members: 20, characters: 400 } };

function writerFor(view: View): Writer {
  let parts = 0;
  const at = (depth: number, format: Format): Writer => ({
    ...view,
    format,
    depth,
    inner(part, own) {
      if (depth >= budget.depth || ++parts > budget.parts) return ellipsis;
      return attempt(() => write(part, at(depth + 1, { ...format, unquoted: false, ...own }))) ?? '?';
    },
  });
  return at(0, view.format);
}

export const valueText = (value: Value, view: View): string => write(value, writerFor(view));

/** The `DebuggerDisplay` of a field or a property, which is evaluated in the object that has the member. */
export const memberDisplay = ({ receiver, advice }: MemberAdvice, view: View, part?: Part): string | undefined =>
  displayText(receiver, advice, writerFor(view), part);

/** The `Name` or the `Type` that a value's `DebuggerDisplay` gives its row. */
export function displayedAs(part: Part, declared: Value, view: View): string | undefined {
  const value = declared.actual;
  const type = value.isNull || view.format.raw ? undefined : namedPart(value.type);
  const advice = type && !isAnonymous(type) ? adviceFor('DebuggerDisplay', type, view.scope.target) : undefined;
  return advice && displayText(value, advice, writerFor(view), part);
}

function write(declared: Value, writer: Writer): string {
  const value = declared.actual;
  const { type } = value;
  if (type.kind === 'pointer' || (type.kind === 'opaque' && type.shape === 'functionPointer')) {
    return hexText(value.bytes().readBigUInt64LE(), pointerSize);
  }
  if (value.isNull) return nullCase(type) ?? 'null';
  // Read first, so that an unreadable struct shows its error and not an empty summary.
  value.place.read(0);
  if (type.kind === 'array') return arrayText(value, type);
  const named = namedPart(type);
  if (named?.primitive === 'string') return stringText(value, writer.format, writer.depth > 0);
  const hasValue = named?.nullableOf && value.findField('hasValue');
  if (hasValue) return hasValue.scalar() ? write(value.field('value'), writer) : 'null';
  const ofEnum = named?.isEnum && !writer.format.raw && adviceFor('DebuggerDisplay', named, writer.scope.target);
  // In an enum's own display, `{this}` is the name of the value.
  const plainly: Writer = { ...writer, inner: (part, own) => writer.inner(part, { raw: part.type === type, ...own }) };
  const displayed = ofEnum ? typeDisplay(value, ofEnum, plainly) : undefined;
  const text = displayed ?? scalarText(value, writer.format) ?? (named && objectText(value, named, writer));
  return text ?? `{${typeName(writer.format.raw ? type : sourceType(type))}}`;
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

function typeDisplay(value: Value, advice: Advice | undefined, writer: Writer): string | undefined {
  const text = advice && displayText(value, advice, writer);
  // The request has run out of time.
  if (text === ellipsis && writer.depth === 0) return `{${typeName(value.type)}} ${ellipsis}`;
  return text && !writer.format.unquoted ? printable(text) : text;
}

function objectText(value: Value, type: NamedType, writer: Writer): string | undefined {
  const form = formOf(type);
  const formText = (): string | undefined => form && attempt(() => form.text(value, writer));
  if (writer.format.raw) return form?.parts ? undefined : formText();
  const { target } = writer.scope;
  if (isAnonymous(type)) return fieldsText(value, membersOf(type, target.types), writer, fieldBudget.record) ?? '{ }';
  const advice = adviceFor('DebuggerDisplay', type, target);
  const display = (): string | undefined => typeDisplay(value, advice, writer);
  const authored = advice && !isWellKnown(advice.owner, advice.module) ? display() : undefined;
  return authored ?? formText() ?? itemsText(value, type, writer) ?? display() ?? ownText(value, type, writer);
}

function itemsText(value: Value, type: NamedType, { format }: Writer): string | undefined {
  const buffer = type.isCore ? undefined : attempt(() => rangeOf(value, type));
  if (buffer) return `{${typeName(buffer.element)}[${buffer.length}]}`;
  const items = collectionOf(value);
  return items && !items.isAlsoObject ? `Count = ${integerText(BigInt(items.count), 4, format)}` : undefined;
}

const isClosure = (type: NamedType): boolean => type.definition.name.startsWith('<>c__DisplayClass');

function ownText(value: Value, type: NamedType, writer: Writer): string | undefined {
  const { types } = writer.scope.target;
  const method = ownToString(type, types);
  const name = isClosure(type) ? 'Captured' : simpleName(type.definition);
  if (method && isRecordToString(method)) {
    const members = type.lineage
      .toReversed()
      .flatMap((owner) => membersOf(type, types).filter((each) => each.owner === owner));
    return `${name} ${fieldsText(value, members, writer, fieldBudget.record) ?? '{ }'}`;
  }
  const mayCall = method && !isFSharpToString(method) && !writer.format.withoutToString && !writer.isSpent();
  const result = mayCall ? attempt(() => writer.scope.invoker.invoke(method, value, [])) : undefined;
  if (result && !result.isNull) {
    const text = stringText(result, { ...writer.format, unquoted: true }, writer.depth > 0);
    return writer.format.unquoted ? text : `{${printable(text)}}`;
  }
  const union = heldByUnion(value, type, writer) ?? unionText(value, type, writer);
  if (union !== undefined) return union;
  const fields =
    writer.depth === 0 ? fieldsText(value, membersOf(type, types), writer, fieldBudget.summary) : undefined;
  return fields && `${name} ${fields}`;
}

/** A union of C# reads as what it holds. */
function heldByUnion(value: Value, type: NamedType, writer: Writer): string | undefined {
  const getter = writer.isSpent() ? undefined : unionValueGetter(type);
  const held = getter && attempt(() => writer.scope.invoker.invoke(getter, value, []));
  return held && writer.inner(held);
}

/** The first public fields and automatic properties, in braces. Nothing where there are none. */
function fieldsText(
  value: Value,
  members: readonly Member[],
  writer: Writer,
  most: { members: number; characters: number },
): string | undefined {
  const parts: string[] = [];
  for (const { storage, label, isPublic, isStatic, browsing, display } of members) {
    const isHidden = browsing === 'never' || browsing === 'rootHidden';
    if (!(storage instanceof Field) || !isPublic || isStatic || isHidden || display) continue;
    const isFull = !writer.format.whole && (parts.length === most.members || parts.join().length > most.characters);
    parts.push(isFull ? ellipsis : `${label} = ${braced(writer.inner(value.fieldOf(storage)))}`);
    if (isFull) break;
  }
  return parts.length > 0 ? `{ ${parts.join(', ')} }` : undefined;
}
