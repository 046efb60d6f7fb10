import { namedPart } from '../../target/types/type';
import type { Invoker } from '../invoker';
import type { Value } from '../value';
import { noItems } from './collections/collection';
import { itemRows } from './item-rows';
import type { Path } from './path';
import { failedRow, type Group, noteRow, type Row } from './row';
import { type Enumerated, enumerate, sequenceInterface } from './sequences';
import type { View } from './view';

const mostResults = 1000;

function endRows({ items, end }: Enumerated): Row[] {
  if (end === 'complete') return [];
  if (end === 'cut') return [noteRow('More', `Only the first ${items.length} results are shown.`)];
  return [failedRow(`[${items.length}]`, end)];
}

/** Enumerates a sequence now, and keeps its first results. */
export function resultsOf(sequence: Value, path: Path | undefined, invoker: Invoker, view: View): Group {
  const wantsMore = (count: number): boolean => count < mostResults && !view.isSpent();
  const enumerated = enumerate(sequence, { types: view.scope.target.types, invoker }, wantsMore);
  const { items, end } = enumerated;
  const at = (index: number) => (items[index] ? { value: items[index] } : noItems.at(index));
  const named = endRows(enumerated);
  const { type } = sequence.actual;
  const hidesLinq = namedPart(type)?.lineage.some((each) =>
    each.definition.methods.some(({ name }) => name === 'ElementAt'),
  );
  const through = hidesLinq ? sequenceInterface(type, view.scope.target.types) : undefined;
  const owner = through ? path?.cast(through) : path;
  return {
    kind: 'group',
    text: `Count ${end === 'cut' ? '>' : '='} ${items.length}`,
    counts: { items: items.length, named: named.length },
    open: (later) => ({ items: itemRows({ count: items.length, isReadOnly: true, at }, owner, later), named }),
  };
}
