// The names by which attributes refer to types, such as ``Shop.Cart`1[[System.Int32, System.Runtime]], Shop``.
import type { Module } from '../../target/module';
import type { Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';

/** Without its type arguments and its assembly. */
export const definitionName = (serialized: string): string => serialized.replace(/[[,].*/s, '').trim();

/** The items of the list in brackets with which `text` starts, and what follows it. */
function splitList(text: string): { items: string[]; rest: string } {
  const items: string[] = [];
  let [depth, start] = [0, 1];
  for (const { 0: mark, index } of text.matchAll(/[[\],]/g)) {
    if (mark !== ',') depth += mark === '[' ? 1 : -1;
    if (depth > 1 || (depth === 1 && mark !== ',')) continue;
    items.push(text.slice(start, index).trim());
    start = index + 1;
    if (depth === 0) break;
  }
  return { items, rest: text.slice(start) };
}

/** A generic type that is named with no arguments takes `implied`. Nothing where a part of it is not loaded. */
export function serializedType(
  serialized: string,
  { types, module }: { types: Types; module: Module },
  implied: readonly Type[] = [],
): Type | undefined {
  const name = definitionName(serialized);
  const found = types.definitions.named(name, module);
  if (!found) return undefined;
  const arity = found.type.genericParameters.length;
  const suffix = serialized.trim().slice(name.length);
  const list = arity > 0 && suffix.startsWith('[') ? splitList(suffix) : undefined;
  // An argument that names its assembly has brackets of its own.
  const given = list?.items.flatMap(
    (item) => serializedType(item.replace(/^\[(.*)\]$/s, '$1'), { types, module }) ?? [],
  );
  const args = given ?? (arity > 0 ? implied : []);
  if (args.length !== arity) return undefined;
  const ranks = [...(list?.rest ?? suffix).matchAll(/\[,*\]/gy)].map(([brackets]) => brackets.length - 1);
  return ranks.reduce<Type>((element, rank) => types.array(element, rank), types.named(found.module, found.type, args));
}
