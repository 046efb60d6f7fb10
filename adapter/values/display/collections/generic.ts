// The lists, tables and trees of System.Collections.Generic, and the wrappers around them.
import type { Value } from '../../value';
import { prefix, slice } from './arrays';
import {
  changed,
  type Collection,
  entries,
  fieldOfEach,
  indexable,
  noItems,
  paired,
  type Reading,
  type Readings,
  readOnly,
  requireValid,
  reversed,
} from './collection';
import { Nodes, usedSlots } from './walks';

export const list: Reading = (owner) => indexable(prefix(owner, '_items', '_size'));

export const queue = (owner: Value): Collection =>
  slice(owner.field('_array'), owner.field('_head').number(), owner.field('_size').number());

export const stack = (owner: Value): Collection => reversed(prefix(owner, '_array', '_size'));

export const sortedList: Reading = (owner) => paired(prefix(owner, 'keys', '_size'), prefix(owner, 'values', '_size'));

export const wrapper =
  (field: string): Reading =>
  (owner, itemsOf) =>
    itemsOf(owner.field(field));

/** The wrapper's own type says how its items are reached, whatever it wraps. */
const readOnlyWrapper =
  (field: string, isIndexable = false): Reading =>
  (owner, itemsOf) => ({ ...itemsOf(owner.field(field)), isIndexable, isReadOnly: true });

const keysOf =
  (field: string): Reading =>
  (owner, itemsOf) =>
    readOnly(changed(itemsOf(owner.field(field)), ({ key, value }) => ({ value: key ?? value })));

const valuesOf =
  (field: string): Reading =>
  (owner, itemsOf) =>
    readOnly(changed(itemsOf(owner.field(field)), ({ value }) => ({ value })));

/** Entries stay where they were added. A removed one is on the free list, whose links are stored below -1. */
function hashEntries(table: Value, next: string): Collection {
  const end = table.field('_count').number();
  const count = end - table.field('_freeCount').number();
  if (count === end || count === 0) return slice(table.field('_entries'), 0, count);
  const isUsed = (bytes: Buffer, offset: number): boolean => bytes.readInt32LE(offset) >= -1;
  return usedSlots(table.field('_entries'), { end, count, field: next }, isUsed);
}

function linkedList(owner: Value): Collection {
  const head = owner.field('head');
  const nodes = new Nodes(head);
  const backwards = () => nodes.chain('prev', head.field('prev').objectAddress);
  return fieldOfEach(
    nodes.items(owner.field('count').number(), () => nodes.chain('next'), backwards),
    'item',
  );
}

function sortedSet(owner: Value): Collection {
  const [left, right] = ['<Left>k__BackingField', '<Right>k__BackingField'];
  const nodes = new Nodes(owner.field('root'));
  const count = owner.field('count').number();
  const items = nodes.items(
    count,
    () => nodes.inOrder(left, right),
    () => nodes.inOrder(right, left),
  );
  return readOnly(fieldOfEach(items, '<Item>k__BackingField'));
}

/** In the order of its heap: only running the comparer could give the order in which they will leave. */
function priorityQueue(owner: Value): Collection {
  const names = { elements: ['Element', 'Priority'], inner: owner.tupleNames?.inner ?? [] };
  const nodes = prefix(owner, '_nodes', '_size');
  return readOnly(changed(nodes, ({ value }) => ({ value: value.at(value.type, value.place, names) })));
}

export function arraySegment(owner: Value): Collection {
  const [array, start, count] = [
    owner.field('_array'),
    owner.field('_offset').number(),
    owner.field('_count').number(),
  ];
  if (count === 0) return noItems;
  requireValid(owner, start + count <= array.length);
  return indexable(slice(array, start, count));
}

export const genericCollections: Readings = {
  'Generic.List`1': list,
  'Generic.Queue`1': queue,
  'Generic.Stack`1': stack,
  'Generic.LinkedList`1': linkedList,
  'Generic.HashSet`1': (set) => readOnly(fieldOfEach(hashEntries(set, 'Next'), 'Value')),
  'Generic.SortedSet`1': sortedSet,
  'Generic.PriorityQueue`2': (owner) => ({ ...priorityQueue(owner), through: (path) => path.member('UnorderedItems') }),
  'Generic.PriorityQueue`2+UnorderedItemsCollection': (items) => priorityQueue(items.field('_queue')),
  'Generic.Dictionary`2': (dictionary) => entries(hashEntries(dictionary, 'next')),
  'Generic.Dictionary`2+KeyCollection': keysOf('_dictionary'),
  'Generic.Dictionary`2+ValueCollection': valuesOf('_dictionary'),
  'Generic.OrderedDictionary`2': (dictionary) => entries(prefix(dictionary, '_entries', '_count'), 'Key', 'Value'),
  'Generic.OrderedDictionary`2+KeyCollection': keysOf('_dictionary'),
  'Generic.OrderedDictionary`2+ValueCollection': valuesOf('_dictionary'),
  'Generic.SortedDictionary`2': (dictionary) => entries(sortedSet(dictionary.field('_set'))),
  'Generic.SortedDictionary`2+KeyCollection': keysOf('_dictionary'),
  'Generic.SortedDictionary`2+ValueCollection': valuesOf('_dictionary'),
  'Generic.SortedList`2': sortedList,
  'Generic.SortedList`2+KeyList': keysOf('_dict'),
  'Generic.SortedList`2+ValueList': valuesOf('_dict'),
  'ObjectModel.Collection`1': wrapper('items'),
  // Its indexer by key hides the one by position when the keys are numbers.
  'ObjectModel.KeyedCollection`2': readOnlyWrapper('items'),
  'ObjectModel.ReadOnlyCollection`1': readOnlyWrapper('list', true),
  'ObjectModel.ReadOnlySet`1': readOnlyWrapper('_set'),
  'ObjectModel.ReadOnlyDictionary`2': readOnlyWrapper('m_dictionary'),
  'ObjectModel.ReadOnlyDictionary`2+KeyCollection': readOnlyWrapper('_collection'),
  'ObjectModel.ReadOnlyDictionary`2+ValueCollection': readOnlyWrapper('_collection'),
};

/** What the compiler makes of a collection expression whose type is an interface. */
export const compilerCollections: Readings = {
  '<>z__ReadOnlyArray`1': readOnlyWrapper('_items'),
  '<>z__ReadOnlyList`1': readOnlyWrapper('_items'),
  '<>z__ReadOnlySingleElementList`1': (owner) => readOnly({ count: 1, at: () => ({ value: owner.field('_item') }) }),
};
