import { invalidContents } from '../../../errors/display';
import { typeName } from '../../../target/types/names';
import type { Value } from '../../value';
import type { Path } from '../path';

export interface Item {
  readonly value: Value;
  /** Only a dictionary's items have one. */
  readonly key?: Value;
  /** What stands between the brackets of its name, if not its position. */
  readonly index?: string;
}

/** The items of a collection, in the order in which the program would enumerate them. */
export interface Collection {
  readonly count: number;
  /** Whether `[index]` gives the item in C#. */
  readonly isIndexable?: boolean;
  /** Whether changing an item in its place would break the collection, or a promise of its type. */
  readonly isReadOnly?: boolean;
  /** Whether it keeps the text and the members that it would have as an object. */
  readonly isAlsoObject?: boolean;
  /** From the expression for a dictionary that has no indexer to that for an entry's value. */
  readonly lookUp?: (path: Path, key: string, index: number) => Path | undefined;
  /** From the expression for the collection to one that can be indexed or enumerated. */
  readonly through?: (path: Path) => Path | undefined;
  at(index: number): Item;
}

/** Finds the items in a collection's fields. It fails, or gives nothing, where those are not what it expects. */
export type Reading = (collection: Value, itemsOf: (inner: Value) => Collection) => Collection | undefined;

/** By the metadata name of the type, less `System.Collections.`. */
export type Readings = Record<string, Reading>;

export function requireValid(owner: Value, isValid: boolean): void {
  if (!isValid) throw invalidContents(typeName(owner.type));
}

export const noItems: Collection = {
  count: 0,
  at(index) {
    throw new RangeError(`An empty collection has no item ${index}`);
  },
};

export const changed = (items: Collection, change: (item: Item) => Item): Collection => ({
  count: items.count,
  at: (index) => change(items.at(index)),
});

export const reversed = (items: Collection): Collection => ({
  count: items.count,
  at: (index) => items.at(items.count - 1 - index),
});

export const joined = (parts: readonly Collection[]): Collection => ({
  count: parts.reduce((sum, { count }) => sum + count, 0),
  at(index) {
    let rest = index;
    for (const part of parts) {
      if (rest < part.count) return part.at(rest);
      rest -= part.count;
    }
    return noItems.at(index);
  },
});

export const readOnly = (items: Collection): Collection => ({ ...items, isReadOnly: true });

export const indexable = (items: Collection): Collection => ({ ...items, isIndexable: true });

export const fieldOfEach = (items: Collection, name: string): Collection =>
  changed(items, ({ value }) => ({ value: value.field(name) }));

/** Items that each hold a key and a value, in the fields of these names. */
export const entries = (items: Collection, key = 'key', value = 'value'): Collection =>
  changed(items, (item) => ({ key: item.value.field(key), value: item.value.field(value) }));

export const paired = (keys: Collection, values: Collection): Collection => ({
  count: Math.min(keys.count, values.count),
  at: (index) => ({ key: keys.at(index).value, value: values.at(index).value }),
});
