/** A row of a metadata table: the table's number in the top byte, the row (counted from 1) below it. */
export type Token = number & { readonly brand: 'Token' };

/** A position in the IL of one method. */
export type IlOffset = number & { readonly brand: 'IlOffset' };

export const Table = {
  Module: 0x00,
  TypeRef: 0x01,
  TypeDef: 0x02,
  FieldPtr: 0x03,
  Field: 0x04,
  MethodPtr: 0x05,
  MethodDef: 0x06,
  ParamPtr: 0x07,
  Param: 0x08,
  InterfaceImpl: 0x09,
  MemberRef: 0x0a,
  Constant: 0x0b,
  CustomAttribute: 0x0c,
  FieldMarshal: 0x0d,
  DeclSecurity: 0x0e,
  ClassLayout: 0x0f,
  FieldLayout: 0x10,
  StandAloneSig: 0x11,
  EventMap: 0x12,
  EventPtr: 0x13,
  Event: 0x14,
  PropertyMap: 0x15,
  PropertyPtr: 0x16,
  Property: 0x17,
  MethodSemantics: 0x18,
  MethodImpl: 0x19,
  ModuleRef: 0x1a,
  TypeSpec: 0x1b,
  ImplMap: 0x1c,
  FieldRva: 0x1d,
  EncLog: 0x1e,
  EncMap: 0x1f,
  Assembly: 0x20,
  AssemblyProcessor: 0x21,
  AssemblyOs: 0x22,
  AssemblyRef: 0x23,
  AssemblyRefProcessor: 0x24,
  AssemblyRefOs: 0x25,
  File: 0x26,
  ExportedType: 0x27,
  ManifestResource: 0x28,
  NestedClass: 0x29,
  GenericParam: 0x2a,
  MethodSpec: 0x2b,
  GenericParamConstraint: 0x2c,
  Document: 0x30,
  MethodDebugInformation: 0x31,
  LocalScope: 0x32,
  LocalVariable: 0x33,
  LocalConstant: 0x34,
  ImportScope: 0x35,
  StateMachineMethod: 0x36,
  CustomDebugInformation: 0x37,
} as const;

export type TableName = keyof typeof Table;

/** What the token of an `ldstr` has in place of a table. Its "row" is an offset in the heap of user strings. */
export const userStringTag = 0x70;

export const maxRow = 0xffffff;

export function tableOf(token: Token): number {
  return token >>> 24;
}

export function rowOf(token: Token): number {
  return token & maxRow;
}

export function tokenOf(table: number, row: number): Token {
  return (((table << 24) | row) >>> 0) as Token;
}

/** Row 0 of any table stands for "none". */
export function unlessNil(token: Token): Token | undefined {
  return rowOf(token) === 0 ? undefined : token;
}

export function formatToken(token: Token): string {
  return `0x${token.toString(16).padStart(8, '0')}`;
}
