// Collections whose items lie side by side.
import { ObjectLayout } from '../../../target/memory';
import { inlineLength, instanceFields } from '../../../target/types/fields';
import { lacksLayout } from '../../../target/types/private-fields';
import type { NamedType, Type } from '../../../target/types/type';
import type { Place } from '../../place';
import type { Dimension, Value } from '../../value';
import { type Collection, indexable, noItems, requireValid } from './collection';

function indicesAt(position: number, dimensions: readonly Dimension[]): string {
  let rest = position;
  const indices = dimensions.toReversed().map(({ lowerBound, length }) => {
    const index = lowerBound + (rest % length);
    rest = Math.floor(rest / length);
    return index;
  });
  return indices.reverse().join(', ');
}

export function arrayItems(array: Value): Collection {
  const { length, dimensions } = array;
  requireValid(array, length >= 0);
  return indexable({
    count: length,
    at: (index) => ({ value: array.element(index), index: indicesAt(index, dimensions) }),
  });
}

/** `count` elements from `start` on. After the array's end they go on at its start, as a queue's do. */
export function slice(holder: Value, start: number, count: number): Collection {
  if (count === 0) return noItems;
  const array = holder.actual;
  const { length } = array;
  requireValid(array, start >= 0 && start < length && count > 0 && count <= length);
  return { count, at: (index) => ({ value: array.element((start + index) % length) }) };
}

export const wholeArray = (array: Value): Collection => slice(array, 0, array.length);

/** The first elements of the array in one field, as many as another field says. */
export const prefix = (owner: Value, array: string, count: string): Collection =>
  slice(owner.field(array), 0, owner.field(count).number());

/** A stretch of memory that holds values of one type. */
interface ElementRange {
  readonly element: Type;
  readonly first: Place;
  readonly length: number;
}

function spanRange(span: Value, element: Type): ElementRange {
  return { element, first: span.field('_reference').place.referent(), length: span.field('_length').number() };
}

/** Nothing where a `MemoryManager` has the memory, as only its code knows where. */
function memoryRun(memory: Value, element: Type): ElementRange | undefined {
  const owner = memory.field('_object').actual;
  const length = memory.field('_length').number();
  if (owner.isNull) return { element, first: owner.place, length: 0 };
  const isString = owner.type.kind === 'named' && owner.type.primitive === 'string';
  if (!isString && owner.type.kind !== 'array') return undefined;
  // The top bit says that the array is pinned.
  const start = memory.field('_index').number() & 0x7fffffff;
  requireValid(memory, start + length <= owner.length);
  const data = isString ? owner.place.referent().offset(ObjectLayout.characters) : owner.elements;
  return { element, first: data.offset(start * memory.layout.sizeOf(element)), length };
}

export const isFixedBuffer = (type: NamedType): boolean => type.definition.name.endsWith('>e__FixedBuffer');

function inlineRun(value: Value, type: NamedType): ElementRange | undefined {
  const [field, second] = type.isValueType ? instanceFields(type) : [];
  if (!field || second) return undefined;
  const size = isFixedBuffer(type) ? type.definition.layout?.size : undefined;
  const length = size ? size / value.layout.sizeOf(field.type) : inlineLength(type);
  return length === undefined ? undefined : { element: field.type, first: value.place, length };
}

const isMemory = (type: NamedType): boolean => type.isCore && /^System\.(ReadOnly)?Memory`1$/.test(type.fullName);

/** Of a span, a memory, an inline array or a fixed buffer. */
export function rangeOf(value: Value, type: NamedType): ElementRange | undefined {
  if (lacksLayout(type)) return undefined;
  const [element] = type.args;
  if (element && isMemory(type)) return memoryRun(value, element);
  if (element && type.isCore && /^System\.(ReadOnly)?Span`1$/.test(type.fullName)) return spanRange(value, element);
  return inlineRun(value, type);
}

export function rangeItems(owner: Value, type: NamedType, { element, first, length }: ElementRange): Collection {
  requireValid(owner, length >= 0);
  const names = type.isCore ? owner.tupleNames?.inner[0] : undefined;
  return {
    count: length,
    isIndexable: true,
    isReadOnly: type.fullName.startsWith('System.ReadOnly'),
    through: isMemory(type) ? (path) => path.member('Span') : undefined,
    at(index) {
      const place = first.offset(() => index * owner.layout.sizeOf(element));
      return { value: owner.at(element, place, names) };
    },
  };
}
