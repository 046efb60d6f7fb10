// Collections with no random access are walked. A walk goes no further than it is asked to, remembers what it has
// passed, and deals in bare addresses, because making a value for each of a million nodes would take seconds.
import { invalidContents } from '../../../errors/display';
import { type Address, addressBytes, addressIn, offsetAddress, pointerSize } from '../../../target/memory';
import { typeName } from '../../../target/types/names';
import { Place } from '../../place';
import { fieldIn, type Value } from '../../value';
import { type Collection, noItems, requireValid } from './collection';

const longestCountedChain = 2 ** 22;
export const tallestTree = 128;
const slotsInChunk = 16_384;

/** Gives the walk's steps by their number. It starts again once the program has run, as objects may have moved. */
export function remembered<Step>(owner: Value, walk: () => Iterator<Step>): (index: number) => Step {
  const { memory } = owner.place;
  let known: { epoch: number; steps: Step[]; rest: Iterator<Step> } | undefined;
  return (index) => {
    if (known?.epoch !== memory.epoch) known = { epoch: memory.epoch, steps: [], rest: walk() };
    while (known.steps.length <= index) {
      const next = known.rest.next();
      if (next.done) throw invalidContents(typeName(owner.type));
      known.steps.push(next.value);
    }
    return known.steps[index] as Step;
  };
}

/** Objects of one type that refer to each other. `first` is a field that holds one of them, or null. */
export class Nodes {
  constructor(private readonly first: Value) {}

  /** Reads the reference in this field of any node. */
  link(name: string): (node: Address) => Address {
    const { layout, type, place } = this.first;
    const offset = layout.offsetOf(fieldIn(type, name));
    return (node) => addressIn(place.memory.read(offsetAddress(node, offset), pointerSize));
  }

  /** Up to a null. A circular list never ends. */
  *chain(next: string, start = this.first.objectAddress): Generator<Address> {
    const follow = this.link(next);
    for (let node = start; node !== 0; node = follow(node)) yield node;
  }

  /** The length of a chain that keeps no count. */
  length(next: string): number {
    if (this.first.isNull) return 0;
    let length = 0;
    for (const chain = this.chain(next); !chain.next().done;) requireValid(this.first, ++length < longestCountedChain);
    return length;
  }

  /** A tree that `endsInBlank` has an empty node, with no children, where another has null. */
  *inOrder(left: string, right: string, endsInBlank = false): Generator<Address> {
    const [toLeft, toRight] = [this.link(left), this.link(right)];
    const above: Address[] = [];
    for (let node = this.first.objectAddress; ;) {
      while (node !== 0) {
        const child = toLeft(node);
        if (endsInBlank && child === 0) break;
        requireValid(this.first, above.push(node) < tallestTree);
        node = child;
      }
      const next = above.pop();
      if (next === undefined) return;
      yield next;
      node = toRight(next);
    }
  }

  /** The nodes that a walk comes to. With one that starts at the end, the nearer of the two is taken. */
  items(count: number, forwards: () => Iterator<Address>, backwards?: () => Iterator<Address>): Collection {
    const { first } = this;
    const fromStart = remembered(first, forwards);
    const fromEnd = backwards && remembered(first, backwards);
    return this.foundBy(count, (index) =>
      fromEnd && index > count / 2 ? fromEnd(count - 1 - index) : fromStart(index),
    );
  }

  /** For nodes that come in chunks, each of which can be read alone. Of those passed, only their number is kept. */
  inChunks(count: number, chunks: number, nodesOf: (chunk: number) => Address[]): Collection {
    const { first } = this;
    const { memory } = first.place;
    let latest: { epoch: number; chunk: number; nodes: Address[] } | undefined;
    const read = (chunk: number): Address[] => {
      if (latest?.epoch !== memory.epoch || latest.chunk !== chunk)
        latest = { epoch: memory.epoch, chunk, nodes: nodesOf(chunk) };
      return latest.nodes;
    };
    const totals = (order: (step: number) => number): ((step: number) => number) =>
      remembered(first, function* () {
        for (let step = 0, total = 0; step < chunks; step++) yield (total += read(order(step)).length);
      });
    const mirrored = (step: number): number => chunks - 1 - step;
    const [fromStart, fromEnd] = [totals((step) => step), totals(mirrored)];
    return this.foundBy(count, (index) => {
      const isFromEnd = chunks > 1 && index > count / 2;
      const [totalAt, distance] = isFromEnd ? [fromEnd, count - 1 - index] : [fromStart, index];
      let step = 0;
      while (totalAt(step) <= distance) step++;
      const beyond = totalAt(step) - distance;
      return (isFromEnd ? read(mirrored(step)).at(beyond - 1) : read(step).at(-beyond)) as Address;
    });
  }

  private foundBy(count: number, find: (index: number) => Address): Collection {
    const { first } = this;
    requireValid(first, count >= 0);
    if (count === 0) return noItems;
    return {
      count,
      at(index) {
        const place = new Place(first.place.memory, () => ({ bytes: addressBytes(find(index)) }));
        return { value: first.at(first.type, place, first.tupleNames) };
      },
    };
  }
}

/** The slots of a hash table that are in use, which one field of each tells. */
export function usedSlots(
  slots: Value,
  { end, count, field }: { end: number; count: number; field: string },
  isUsed: (bytes: Buffer, offset: number) => boolean,
): Collection {
  const { type, layout } = slots;
  requireValid(slots, count >= 0 && count <= end && end <= slots.length);
  if (type.kind !== 'array') return noItems;
  const [size, offset] = [layout.sizeOf(type.element), layout.offsetOf(fieldIn(type.element, field))];
  const usedFrom = (start: number): number[] => {
    const length = Math.min(slotsInChunk, end - start);
    const bytes = slots.elements.read(length * size, start * size);
    const used: number[] = [];
    for (let slot = 0; slot < length; slot++) if (isUsed(bytes, slot * size + offset)) used.push(start + slot);
    return used;
  };
  const chunkAt = remembered(slots, function* () {
    for (let start = 0; start < end; start += slotsInChunk) yield usedFrom(start);
  });
  const slotOf = (index: number): number => {
    for (let [chunk, rest] = [0, index]; ; rest -= chunkAt(chunk++).length) {
      const slot = chunkAt(chunk)[rest];
      if (slot !== undefined) return slot;
    }
  };
  return { count, at: (index) => ({ value: slots.element(slotOf(index)) }) };
}
