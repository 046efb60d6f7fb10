import { invalidContents } from '../../../errors/display';
import { typeName } from '../../../target/types/names';
import type { Dimension, Value } from '../../value';
import type { Collection } from './collection';

function indicesAt(position: number, dimensions: readonly Dimension[]): string {
  let rest = position;
  const indices = dimensions.toReversed().map(({ lowerBound, length }) => {
    const index = lowerBound + (rest % length);
    rest = Math.floor(rest / length);
    return index;
  });
  return indices.reverse().join(', ');
}

export function arrayItems(array: Value): Collection {
  const { length, dimensions } = array;
  if (length < 0) throw invalidContents(typeName(array.type));
  return {
    count: length,
    isIndexable: true,
    at: (index) => ({ value: array.element(index), index: indicesAt(index, dimensions) }),
  };
}
