import { attempt } from '../../errors/failure';
import { typeName } from '../../target/types/names';
import type { NamedType } from '../../target/types/type';
import { quoteChar, quoteString } from '../text/literals';
import { scalarName, type Value } from '../value';
import type { Collection, Item } from './collections/collection';
import { formOf } from './known/forms';
import { isNameable, type Path } from './path';
import { type Items, type Row, storedRow } from './row';
import { enumNames, primitiveText } from './scalar-text';
import { displayedAs, valueText } from './text';
import { ellipsis, type View } from './view';

const longestKey = 200;
const literalSuffixes: Partial<Record<string, string>> = { int: '', bool: '', uint: 'U', long: 'L', ulong: 'UL' };

function enumLiteral(type: NamedType, bytes: Buffer): string | undefined {
  const names = isNameable(type) ? enumNames(type, bytes) : [];
  return names.length > 0 ? names.map((name) => `${typeName(type)}.${name}`).join(' | ') : undefined;
}

/** A key as a C# constant of its very type, so that it finds its entry in a table of objects too. */
function keyLiteral(key: Value): string | undefined {
  const { type } = key;
  if (type.kind !== 'named' || key.isNull) return undefined;
  if (type.primitive === 'string') return key.length <= longestKey ? quoteString(key.text()) : undefined;
  const name = scalarName(type);
  if (!name || name === 'float' || name === 'double') return undefined;
  if (type.isEnum) return enumLiteral(type, key.bytes());
  if (name === 'char') return quoteChar(key.number());
  const text = primitiveText(name, key.bytes(), {});
  const suffix = literalSuffixes[name];
  return suffix === undefined ? `(${name})${text}` : text + suffix;
}

/** Whether the key's text says all there is to know about it. */
function isPlain({ type }: Value): boolean {
  return type.kind === 'named' && (type.primitive === 'string' || !!scalarName(type) || !!formOf(type)?.isAtom);
}

function keyText(key: Value, view: View): string {
  if (scalarName(key.type) === 'char') return quoteChar(key.number());
  const text = valueText(key, { ...view, format: { ...view.format, raw: false } });
  return text.length > longestKey + 2 ? text.slice(0, longestKey) + ellipsis : text;
}

function entryRow(
  { value }: Item,
  key: Value,
  at: { byKey: (literal: string) => Path | undefined; pair?: Path; isReadOnly?: boolean },
  view: View,
): Row {
  const actual = key.actual;
  const literal = keyLiteral(actual);
  const path = literal === undefined ? at.pair?.member('Value') : at.byKey(literal);
  const name = `[${keyText(actual, view)}]`;
  if (isPlain(actual) && !name.endsWith(`${ellipsis}]`)) return storedRow(name, value, path, at.isReadOnly);
  const parts = {
    key: storedRow('Key', key, at.pair?.member('Key'), true),
    value: storedRow('Value', value, path, at.isReadOnly),
  };
  return { name, path, source: { kind: 'entry', ...parts } };
}

/** For each collection, the position of the item that was first given each name. */
const namesTaken = new WeakMap<Collection, Map<string, number>>();

/** Different keys may read the same, and a client tells which row to change by its name alone. */
function distinctlyNamed(row: Row, collection: Collection, position: number): Row {
  let taken = namesTaken.get(collection);
  if (!taken) namesTaken.set(collection, (taken = new Map<string, number>()));
  if (!taken.has(row.name)) taken.set(row.name, position);
  return taken.get(row.name) === position ? row : { ...row, name: `${row.name} #${position}` };
}

/** `owner` is the expression for the collection. */
export function itemRows(collection: Collection, owner: Path | undefined, view: View): Items {
  const { count, isIndexable, isReadOnly, through, lookUp } = collection;
  const path = owner && through ? through(owner) : owner;
  const rowAt = (position: number): Row => {
    const item = collection.at(position);
    const enumerated = path?.call('ElementAt', String(position));
    const byKey = (literal: string) => path && (lookUp ? lookUp(path, literal, position) : path.index(literal));
    if (item.key) return entryRow(item, item.key, { byKey, pair: enumerated, isReadOnly }, view);
    const { value, index = String(position) } = item;
    const name = attempt(() => displayedAs('Name', value, view)) ?? `[${index}]`;
    return storedRow(name, value, isIndexable ? path?.index(index) : enumerated, isReadOnly);
  };
  return { count, at: (position) => distinctlyNamed(rowAt(position), collection, position) };
}
