// The rows under a value.
import { Field, type NamedType, namedPart } from '../../target/types/type';
import { scalarName, type Value } from '../value';
import { collectionOf } from './collections/known';
import { membersOf } from './members';
import type { Path } from './path';
import type { Branch, Row } from './row';

/** Nothing for a value that has no parts. */
export function branchOf(declared: Value, path: Path | undefined): Branch | undefined {
  const value = declared.actual;
  const type = namedPart(value.type);
  if (value.isNull || scalarName(value.type) || type?.primitive === 'string') return undefined;
  const own = value.type === declared.type ? path : path?.cast(value.type);
  const collection = collectionOf(value);
  if (!collection) return type && { open: () => ({ named: fieldRows(value, type, own) }) };
  const at = (position: number): Row => {
    const { value: item, index = String(position) } = collection.at(position);
    return { name: `[${index}]`, path: own?.index(index), source: { kind: 'stored', value: item } };
  };
  const { count } = collection;
  return { counts: { items: count, named: 0 }, open: () => ({ items: { count, at }, named: [] }) };
}

function fieldRows(value: Value, type: NamedType, path: Path | undefined): Row[] {
  return membersOf(type).flatMap(({ storage, label, name, isStatic, browsing }): Row[] =>
    storage instanceof Field && !isStatic && browsing !== 'never'
      ? [{ name: label, path: path?.member(name), source: { kind: 'stored', value: value.fieldOf(storage) } }]
      : [],
  );
}
