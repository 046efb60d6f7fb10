// The immutable collections, their builders, and the frozen ones.
import { unknownLayout } from '../../../errors/display';
import { type Address, addressBytes, offsetAddress } from '../../../target/memory';
import { typeName } from '../../../target/types/names';
import { isLaidOut } from '../../../target/types/private-fields';
import { namedPart } from '../../../target/types/type';
import { Place } from '../../place';
import { fieldIn, type Value } from '../../value';
import { prefix, wholeArray } from './arrays';
import {
  type Collection,
  entries,
  fieldOfEach,
  indexable,
  joined,
  noItems,
  paired,
  type Reading,
  type Readings,
  readOnly,
  requireValid,
  reversed,
} from './collection';
import { Nodes, remembered, tallestTree } from './walks';

/** Each node knows how many are under it, which leads straight to any item. */
function countedTree(root: Value): Collection {
  const countIn = (node: Value): number => node.field('_count').number();
  const count = countIn(root);
  requireValid(root, count >= 0);
  return indexable({
    count,
    at(index) {
      for (let [node, rest, depth] = [root, index, 0]; ; depth++) {
        requireValid(root, depth < tallestTree);
        const before = countIn(node.field('_left'));
        if (rest === before) return { value: node.field('_key') };
        node = node.field(rest < before ? '_left' : '_right');
        if (rest > before) rest -= before + 1;
      }
    },
  });
}

function sortedEntries(owner: Value): Collection {
  const nodes = new Nodes(owner.field('_root'));
  const items = nodes.items(
    owner.field('_count').number(),
    () => nodes.inOrder('_left', '_right', true),
    () => nodes.inOrder('_right', '_left', true),
  );
  return entries(items, '_key', '_value');
}

/** A tree by hash code. Each node has one item, and a list of the others that have its code. */
function hashTree(owner: Value): Collection {
  const count = owner.field('_count').number();
  requireValid(owner, count >= 0);
  if (count === 0) return noItems;
  const root = owner.field('_root');
  const { memory } = root.place;
  const bucket = fieldIn(root.type, '_value');
  const [first, others] = [fieldIn(bucket.type, '_firstValue'), fieldIn(bucket.type, '_additionalElements')];
  const addressOf = remembered(owner, function* (): Generator<Address> {
    const { layout } = root;
    const start = layout.offsetOf(bucket);
    const [toFirst, toOthers] = [start + layout.offsetOf(first), start + layout.offsetOf(others)];
    // Most nodes share one empty list.
    let emptyList: Address | undefined;
    for (const node of new Nodes(root).inOrder('_left', '_right', true)) {
      yield offsetAddress(node, toFirst);
      const list = Place.at(memory, offsetAddress(node, toOthers)).readAddress();
      if (list === emptyList) continue;
      const rest = countedTree(root.at(others.type, Place.holding(memory, addressBytes(list))));
      if (rest.count === 0) emptyList = list;
      for (let index = 0; index < rest.count; index++) yield rest.at(index).value.place.address;
    }
  });
  return {
    count,
    at: (index) => ({ value: root.at(first.type, new Place(memory, () => ({ address: addressOf(index) }))) }),
  };
}

/** The last node is the empty stack. */
function stack(top: Value): Collection {
  const nodes = new Nodes(top);
  return fieldOfEach(
    nodes.items(nodes.length('_tail') - 1, () => nodes.chain('_tail')),
    '_head',
  );
}

/** There is a class for each kind of key. Those for `int` keep their keys as the table's hash codes. */
function frozenArray(owner: Value, name: string): Collection {
  if (owner.type.kind === 'named' && owner.type.definition.name.startsWith('EmptyFrozen')) return noItems;
  if (!namedPart(owner.type)?.lineage.some(isLaidOut)) throw unknownLayout(typeName(owner.type));
  return wholeArray(owner.findField(name) ?? owner.field('_hashTable').field('<HashCodes>k__BackingField'));
}

const withBuilders: Record<string, (owner: Value) => Collection> = {
  'ImmutableList`1': (list) => countedTree(list.field('_root')),
  'ImmutableSortedSet`1': (set) => countedTree(set.field('_root')),
  'ImmutableSortedDictionary`2': sortedEntries,
  'ImmutableHashSet`1': hashTree,
  'ImmutableDictionary`2': (dictionary) => entries(hashTree(dictionary)),
};

const readings: Record<string, (owner: Value) => Collection> = {
  ...Object.fromEntries(
    Object.entries(withBuilders).flatMap(([name, read]) => [
      [`Immutable.${name}`, read],
      [`Immutable.${name}+Builder`, read],
    ]),
  ),
  'Immutable.ImmutableArray`1': (array) => indexable(wholeArray(array.field('array'))),
  'Immutable.ImmutableArray`1+Builder': (builder) => indexable(prefix(builder, '_elements', '_count')),
  'Immutable.ImmutableStack`1': stack,
  'Immutable.ImmutableQueue`1': (queue) =>
    joined([stack(queue.field('_forwards')), reversed(stack(queue.field('_backwards')))]),
  'Frozen.FrozenSet`1': (set) => frozenArray(set, '_items'),
  'Frozen.FrozenDictionary`2': (dictionary) => {
    const keys = frozenArray(dictionary, '_keys');
    return keys.count === 0 ? keys : paired(keys, wholeArray(dictionary.field('_values')));
  },
};

export const immutableCollections: Readings = Object.fromEntries(
  Object.entries(readings).map(([name, read]): [string, Reading] => [name, (owner) => readOnly(read(owner))]),
);
