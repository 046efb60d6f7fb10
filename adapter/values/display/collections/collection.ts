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
  /** Whether its items are copies, or would break the collection if they were changed. */
  readonly isReadOnly?: boolean;
  /** From the expression for the collection to one that can be indexed or enumerated. */
  readonly through?: (path: Path) => Path | undefined;
  at(index: number): Item;
}
