import type { Value } from '../../value';
import { arrayItems } from './arrays';
import type { Collection } from './collection';

/** The items of a value by its runtime type, if that is a collection whose layout is known. */
export function collectionOf(value: Value): Collection | undefined {
  return value.type.kind === 'array' ? arrayItems(value) : undefined;
}
