// Which fields and methods a type has, and so on. An owner names a run of rows. Reflection.Emit adds members in any
// order, so there the run may be one of pointers to the rows, in a table of its own.
import type { Tables } from './tables';
import type { TableRows } from './table-rows';
import type { ColumnOf } from './schema';
import { type TableName, type Token } from './tokens';

interface MemberList {
  of(tables: Tables, owner: Token): Token[];
  ownerOf(tables: Tables, member: Token): Token;
}

function memberList<Owner extends TableName, Pointer extends TableName>(
  [ownerTable, list]: [Owner, ColumnOf<Owner>],
  [pointerTable, target]: [Pointer, ColumnOf<Pointer>],
  memberTable: TableName,
): MemberList {
  return {
    of(tables, owner) {
      const [owners, pointers] = [tables[ownerTable], tables[pointerTable]];
      if (pointers.isEmpty) return owners.list(owner, list, tables[memberTable] as TableRows<TableName>);
      return owners.list(owner, list, pointers).map((pointer) => pointers.reference(pointer, target));
    },
    ownerOf(tables, member) {
      const [pointer = member] = tables[pointerTable].referringTo(target, member);
      return tables[ownerTable].listing(list, pointer);
    },
  };
}

export const memberLists = {
  fields: memberList(['TypeDef', 'fields'], ['FieldPtr', 'field'], 'Field'),
  methods: memberList(['TypeDef', 'methods'], ['MethodPtr', 'method'], 'MethodDef'),
  properties: memberList(['PropertyMap', 'properties'], ['PropertyPtr', 'property'], 'Property'),
  parameters: memberList(['MethodDef', 'parameters'], ['ParamPtr', 'parameter'], 'Param'),
};
