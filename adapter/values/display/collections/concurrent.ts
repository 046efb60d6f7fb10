// The concurrent collections. All threads are stopped, so no lock is needed to read them.
import { type Address, addressIn, pointerSize } from '../../../target/memory';
import type { Value } from '../../value';
import { slice, wholeArray } from './arrays';
import { type Collection, entries, fieldOfEach, joined, type Readings, requireValid, reversed } from './collection';
import { wrapper } from './generic';
import { Nodes } from './walks';

const bucketsInChunk = 4096;

const everyItem = (items: Collection): Value[] =>
  Array.from({ length: items.count }, (_, index) => items.at(index).value);

function chained(first: Value, next: string): Collection {
  const nodes = new Nodes(first);
  return nodes.items(nodes.length(next), () => nodes.chain(next));
}

function dictionary(owner: Value): Collection {
  const tables = owner.field('_tables');
  const buckets = tables.field('_buckets');
  const counts = everyItem(wholeArray(tables.field('_countPerLock')));
  const count = counts.reduce((sum, part) => sum + part.number(), 0);
  const firstBucket = buckets.element(0);
  requireValid(owner, firstBucket.bytes().length === pointerSize);
  const nodes = new Nodes(firstBucket.field('_node'));
  const items = nodes.inChunks(count, Math.ceil(buckets.length / bucketsInChunk), (chunk) => {
    const next = nodes.link('_next');
    const start = chunk * bucketsInChunk;
    const length = Math.min(bucketsInChunk, buckets.length - start);
    const heads = buckets.elements.read(length * pointerSize, start * pointerSize);
    const found: Address[] = [];
    for (let offset = 0; offset < heads.length; offset += pointerSize) {
      // Each lock's holder may have added a node that it has not counted yet.
      for (let node = addressIn(heads, offset); node !== 0; node = next(node))
        requireValid(owner, found.push(node) <= count + counts.length);
    }
    return found;
  });
  return entries(items, '_key', '_value');
}

/** A segment is closed to new items by moving its tail on by twice its length. */
function segmentItems(segment: Value): Collection {
  const slots = segment.field('_slots');
  const ends = segment.field('_headAndTail');
  const head = ends.field('Head').number();
  const closing = segment.field('_frozenForEnqueues').scalar() ? slots.length * 2 : 0;
  const count = (ends.field('Tail').number() - closing - head) | 0;
  return fieldOfEach(slice(slots, head & (slots.length - 1), count), 'Item');
}

/** What one thread has added to a bag, the newest first. */
function threadItems(queue: Value): Collection {
  const head = queue.field('_headIndex').number();
  const count = Math.max(0, (queue.field('_tailIndex').number() - head) | 0);
  return reversed(slice(queue.field('_array'), head & queue.field('_mask').number(), count));
}

export const concurrentCollections: Readings = {
  'Concurrent.ConcurrentDictionary`2': dictionary,
  'Concurrent.ConcurrentStack`1': (stack) => fieldOfEach(chained(stack.field('_head'), '_next'), '_value'),
  'Concurrent.ConcurrentQueue`1': (queue) =>
    joined(everyItem(chained(queue.field('_head'), '_nextSegment')).map(segmentItems)),
  'Concurrent.ConcurrentBag`1': (bag) =>
    joined(everyItem(chained(bag.field('_workStealingQueues'), '_nextQueue')).map(threadItems)),
  'Concurrent.BlockingCollection`1': wrapper('_collection'),
};
