// The collections from before generics.
import { addressIn } from '../../../target/memory';
import type { Value } from '../../value';
import { type Collection, entries, indexable, type Readings, reversed } from './collection';
import { list, queue, sortedList, stack, wrapper } from './generic';
import { Nodes, usedSlots } from './walks';

/** A removed entry may have the array of buckets as its key. The table is enumerated from its end. */
function hashtable(table: Value): Collection {
  const buckets = table.field('_buckets');
  const count = table.field('_count').number();
  const used = usedSlots(buckets, { end: buckets.length, count, field: 'key' }, (bytes, offset) => {
    const key = addressIn(bytes, offset);
    return key !== 0 && key !== buckets.objectAddress;
  });
  return entries(reversed(used), 'key', 'val');
}

function listDictionary(owner: Value): Collection {
  const nodes = new Nodes(owner.field('head'));
  return entries(nodes.items(owner.field('count').number(), () => nodes.chain('next')));
}

const byToArray = (items: Collection): Collection => ({ ...indexable(items), through: (path) => path.call('ToArray') });

export const untypedCollections: Readings = {
  ArrayList: list,
  Queue: (owner) => byToArray(queue(owner)),
  Stack: (owner) => byToArray(stack(owner)),
  SortedList: sortedList,
  Hashtable: hashtable,
  ListDictionaryInternal: listDictionary,
  'Specialized.ListDictionary': listDictionary,
  'Specialized.StringCollection': wrapper('data'),
  'Specialized.OrderedDictionary': (owner, itemsOf) => entries(itemsOf(owner.field('_objectsArray')), '_key', '_value'),
  'Specialized.HybridDictionary': (owner, itemsOf) =>
    itemsOf(owner.field(owner.field('hashtable').isNull ? 'list' : 'hashtable')),
};
