import { unknownLayout } from '../../../errors/display';
import { attempt } from '../../../errors/failure';
import { typeName } from '../../../target/types/names';
import { lacksLayout } from '../../../target/types/private-fields';
import { type NamedType, namedPart, type Type } from '../../../target/types/type';
import type { Place } from '../../place';
import type { Value } from '../../value';
import { arrayItems, rangeItems, rangeOf } from './arrays';
import type { Collection, Reading } from './collection';
import { concurrentCollections } from './concurrent';
import { expando } from './expando';
import { arraySegment, compilerCollections, genericCollections } from './generic';
import { immutableCollections } from './immutable';
import { jsonElement } from './json';
import { untypedCollections } from './untyped';

const readings = new Map<string, Reading>([
  ...Object.entries({
    ...genericCollections,
    ...untypedCollections,
    ...concurrentCollections,
    ...immutableCollections,
  }).map(([name, reading]): [string, Reading] => [`System.Collections.${name}`, reading]),
  ...Object.entries(compilerCollections),
  ['System.ArraySegment`1', arraySegment],
  ['System.Dynamic.ExpandoObject', expando],
  ['System.Text.Json.JsonElement', jsonElement],
]);

const deepestWrapping = 16;
const enumerationMethods = new Set(['get_Count', 'GetEnumerator', 'InOrderTreeWalk']);

/** Such a subclass, like a synchronised table or a view of a sorted set, need not keep its items in its base's fields. */
const enumeratesItsOwnWay = (type: NamedType): boolean =>
  type.definition.methods.some(
    ({ name, isVirtual, isNewSlot }) => isVirtual && !isNewSlot && enumerationMethods.has(name),
  );

const hasIndexer = (type: NamedType): boolean =>
  type.definition.methods.some(({ name }) => name === 'get_Item' || name === 'ElementAt');

function readingFor(type: NamedType): Reading | undefined {
  const { lineage } = type;
  const depth = lineage.findIndex(({ fullName }) => readings.has(fullName));
  const [known, subclasses] = [lineage[depth], lineage.slice(0, depth)];
  const isReadable = known && !lacksLayout(known) && !subclasses.some(enumeratesItsOwnWay);
  const reading = isReadable ? readings.get(known.fullName) : undefined;
  if (!known || !reading || !subclasses.some(hasIndexer)) return reading;
  // The subclass's indexer, or its `ElementAt`, may hide the one that gives the items.
  return (owner, itemsOf) => {
    const items = reading(owner, itemsOf);
    return items && { ...items, through: (path) => (items.through ?? ((same) => same))(path.cast(known)) };
  };
}

function read(value: Value, depth: number): Collection | undefined {
  if (value.isNull || depth > deepestWrapping) return undefined;
  if (value.type.kind === 'array') return arrayItems(value);
  const type = namedPart(value.type);
  if (!type) return undefined;
  const range = rangeOf(value, type);
  if (range) return rangeItems(value, type, range);
  return readingFor(type)?.(value, (inner) => {
    const items = read(inner.actual, depth + 1);
    if (!items) throw unknownLayout(typeName(type));
    return items;
  });
}

function tryReading(value: Value): Collection | undefined {
  return attempt(() => {
    const items = read(value.actual, 0);
    // Reading the first item checks the rest of the layout.
    if (items && items.count > 0) items.at(0);
    return items;
  });
}

/** A value's text and its rows both ask, and a collection that keeps no count is walked to its end for one. */
const lastRead = new WeakMap<Place, { type: Type; epoch: number; items: Collection | undefined }>();

/** The items of a value, if its runtime type is a known collection and its fields are as that type's should be. */
export function collectionOf(value: Value): Collection | undefined {
  const { place, type } = value;
  const { epoch } = place.memory;
  let known = lastRead.get(place);
  if (known?.type !== type || known.epoch !== epoch)
    lastRead.set(place, (known = { type, epoch, items: tryReading(value) }));
  return known.items;
}
