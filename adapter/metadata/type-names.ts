import { damagedMetadata } from '../errors/metadata';
import type { Tables } from './tables';
import { Table, tableOf, type Token } from './tokens';

const maxNesting = 200;

/** A TypeDef or TypeRef and the types around it, innermost first. A cycle of them is a `Failure`. */
export function nestingOf(tables: Tables, type: Token): Token[] {
  const chain: Token[] = [];
  for (let link: Token | undefined = type; link !== undefined; link = enclosingOf(tables, link)) {
    if (chain.push(link) > maxNesting) throw damagedMetadata('a type is nested in itself');
  }
  return chain;
}

/** The name of a TypeDef or TypeRef as reflection writes it: ``Shop.Cart+Line`1``. */
export function fullNameOf(tables: Tables, type: Token): string {
  const rows = tableOf(type) === Table.TypeRef ? tables.TypeRef : tables.TypeDef;
  const names = nestingOf(tables, type).map((link) => {
    const namespace = rows.string(link, 'namespace');
    return (namespace && `${namespace}.`) + rows.string(link, 'name');
  });
  return names.reverse().join('+');
}

function enclosingOf(tables: Tables, type: Token): Token | undefined {
  if (tableOf(type) === Table.TypeRef) {
    const scope = tables.TypeRef.reference(type, 'scope');
    return tableOf(scope) === Table.TypeRef ? scope : undefined;
  }
  const [row] = tables.NestedClass.referringTo('nested', type);
  return row === undefined ? undefined : tables.NestedClass.reference(row, 'enclosing');
}
