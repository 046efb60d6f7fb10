// A LINQ sort of many items makes too many comparisons to interpret. It is stable, so there is only one right order, and any
// algorithm finds it. The items are therefore put in the order that their keys suggest, and then merged by the real
// comparer, which takes one comparison for each item that is already in place. A wrong guess costs only time.
import { attempt } from '../../../errors/failure';
import { type Address, offsetAddress } from '../../../target/memory';
import { isFramework } from '../../../target/types/definitions';
import { namedPart, type Type } from '../../../target/types/type';
import { decodeScalar } from '../../scalars';
import { Decimal } from '../../text/decimal';
import { scalarName } from '../../value';
import type { Machine } from '../machine';
import { asInt } from '../slots';
import { storageNamed } from '../storage';
import type { Intrinsic, Intrinsics } from './call';

const fewestItems = 500;
const sampleSize = 64;

type Order<T> = (left: T, right: T) => number;

const ordinal: Order<string> = (left, right) => (left < right ? -1 : Number(left > right));

const textOrders = (): Order<string>[] => [
  new Intl.Collator('en').compare,
  ordinal,
  (left, right) => ordinal(left.toUpperCase(), right.toUpperCase()),
];

/** The upper bits of a `DateTime` tell its kind. */
const ticks = (bytes: Buffer): number => Number(BigInt.asUintN(62, bytes.readBigUInt64LE()));

const structMeasures: Record<string, (bytes: Buffer) => number> = {
  'System.Decimal': (bytes) => Number(Decimal.fromBytes(bytes).toString()),
  'System.DateTime': ticks,
  'System.DateTimeOffset': (bytes) => ticks(bytes.subarray(-8)),
  'System.TimeSpan': (bytes) => Number(bytes.readBigInt64LE()),
  'System.TimeOnly': ticks,
  'System.DateOnly': (bytes) => bytes.readInt32LE(),
};

/** Nothing for a type that may have no consistent order. Then the result depends on the algorithm. */
function measureOf(machine: Machine, type: Type): ((bytes: Buffer) => number) | undefined {
  const [name, named] = [scalarName(type), namedPart(type)];
  if (name) return (bytes) => Number(decodeScalar(name, bytes)) || 0;
  if (!named?.nullableOf) return named?.isCore ? structMeasures[named.fullName] : undefined;
  const [inner, offset] = [measureOf(machine, named.nullableOf), machine.target.layouts.alignmentOf(named.nullableOf)];
  return inner && ((bytes) => (bytes[0] === 0 ? -Number.MAX_VALUE : inner(bytes.subarray(offset))));
}

/** The keys of one `OrderBy` or `ThenBy`, as numbers or as text. */
function keysOf(machine: Machine, sorter: Address): number[] | string[] | undefined {
  const { objects, heap } = machine;
  const comparer = namedPart(objects.typeOf(objects.field(sorter, '_comparer')));
  if (!comparer || !isFramework(comparer.module) || comparer.fullName.includes('Comparison')) return undefined;
  const keys = objects.field(sorter, '_keys');
  const { element } = objects.arrayType(keys);
  const [first, { size }] = [objects.elements(keys), machine.storageOf(element)];
  const each = <T>(read: (key: Address) => T): T[] =>
    Array.from({ length: objects.length(keys) }, (_, index) => read(offsetAddress(first, index * size)));
  const textAt = (string: Address): string => (string === 0 ? '' : objects.text(string));
  if (namedPart(element)?.primitive === 'string') return each((key) => textAt(heap.loadAddress(key)));
  const measure = measureOf(machine, element);
  return measure && each((key) => measure(heap.read(key, size)));
}

/** Each text's place among them all, in whichever usual order comes nearest to the real one on a sample. */
function ranksOf(texts: string[], real: Order<number>): number[] {
  const count = Math.min(sampleSize, texts.length);
  const sample = Array.from({ length: count }, (_, index) => Math.floor((index * texts.length) / count));
  const faults = (order: Order<string>): number =>
    sample
      .toSorted((left, right) => order(texts[left] ?? '', texts[right] ?? ''))
      .filter((item, at, all) => at > 0 && texts[item] !== texts[all[at - 1] ?? 0] && real(all[at - 1] ?? 0, item) > 0)
      .length;
  const [best] = textOrders()
    .map((order) => ({ order, faults: faults(order) }))
    .sort((left, right) => left.faults - right.faults);
  const ranks = new Map([...new Set(texts)].sort(best?.order).map((text, rank) => [text, rank]));
  return texts.map((text) => ranks.get(text) ?? 0);
}

/** Compares the items that have these indexes, by this sorter's keys and then by those of the sorters after it. */
function realOrder(machine: Machine, sorter: Address): Order<number> | undefined {
  const type = namedPart(machine.objects.typeOf(sorter));
  const compare = type && machine.routine(type, 'CompareAnyKeys', 2);
  return compare && ((left, right) => asInt(machine.call(compare, [BigInt(sorter), left, right]) ?? 0));
}

function guessedOrder(machine: Machine, first: Address): Order<number> | undefined {
  const { objects, heap } = machine;
  const levels: { keys: number[]; sign: number }[] = [];
  for (let sorter = first; sorter !== 0; sorter = objects.field(sorter, '_next')) {
    const [keys, real] = [keysOf(machine, sorter), realOrder(machine, sorter)];
    if (!keys || !real) return undefined;
    const sign = heap.load(storageNamed('u1'), objects.fieldAddress(sorter, '_descending')) === 0 ? 1 : -1;
    const isText = (all: number[] | string[]): all is string[] => typeof all[0] === 'string';
    levels.push({ keys: isText(keys) ? ranksOf(keys, (left, right) => sign * real(left, right)) : keys, sign });
  }
  return (left, right) => {
    for (const { keys, sign } of levels) {
      const difference = (keys[left] ?? 0) - (keys[right] ?? 0);
      if (difference) return sign * difference;
    }
    return left - right;
  };
}

/** It sorts the indexes from `low` to `high` in an array of them. */
const quickSort: Intrinsic = (call) => {
  const { machine } = call;
  const [sorter, map, low, high] = [call.address(0), call.address(1), call.number(2), call.number(3)];
  const guessed = high - low < fewestItems ? undefined : attempt(() => guessedOrder(machine, sorter));
  const real = realOrder(machine, sorter);
  if (!guessed || !real) return call.interpret();
  const start = offsetAddress(machine.objects.elements(map), low * 4);
  const bytes = machine.heap.read(start, (high - low + 1) * 4);
  const indexes = Array.from({ length: high - low + 1 }, (_, at) => bytes.readInt32LE(at * 4));
  const sorted = machine.withoutThrowing(() => indexes.sort(guessed).sort(real));
  return machine.heap.write(start, Buffer.from(Int32Array.from(sorted).buffer));
};

export const sorting: Intrinsics = {
  'System.Linq.EnumerableSorter`2': { QuickSort: quickSort },
  'System.Linq.Enumerable+EnumerableSorter`2': { QuickSort: quickSort },
};
