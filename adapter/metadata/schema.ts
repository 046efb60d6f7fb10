// The columns of every table, in the order stored: ECMA-335 II.22, and the Portable PDB specification from `Document` on.
// Tables that nothing reads are here too, because each table starts where the one before it ends.

import type { TableName } from './tokens';

/** A row of one of these tables. With more than one, the low bits of the cell say which. */
export type Reference = readonly (TableName | undefined)[];

export type ColumnType = 'u16' | 'u32' | 'string' | 'guid' | 'blob' | Reference;

const typeDefOrRef: Reference = ['TypeDef', 'TypeRef', 'TypeSpec'];
const hasConstant: Reference = ['Field', 'Param', 'Property'];
const hasFieldMarshal: Reference = ['Field', 'Param'];
const hasDeclSecurity: Reference = ['TypeDef', 'MethodDef', 'Assembly'];
const memberRefParent: Reference = ['TypeDef', 'TypeRef', 'ModuleRef', 'MethodDef', 'TypeSpec'];
const hasSemantics: Reference = ['Event', 'Property'];
const methodDefOrRef: Reference = ['MethodDef', 'MemberRef'];
const memberForwarded: Reference = ['Field', 'MethodDef'];
const implementation: Reference = ['File', 'AssemblyRef', 'ExportedType'];
const attributeConstructor: Reference = [undefined, undefined, 'MethodDef', 'MemberRef', undefined];
const resolutionScope: Reference = ['Module', 'ModuleRef', 'AssemblyRef', 'TypeRef'];
const typeOrMethodDef: Reference = ['TypeDef', 'MethodDef'];
const hasCustomAttribute: Reference = [
  'MethodDef',
  'Field',
  'TypeRef',
  'TypeDef',
  'Param',
  'InterfaceImpl',
  'MemberRef',
  'Module',
  'DeclSecurity',
  'Property',
  'Event',
  'StandAloneSig',
  'ModuleRef',
  'TypeSpec',
  'Assembly',
  'AssemblyRef',
  'File',
  'ExportedType',
  'ManifestResource',
  'GenericParam',
  'GenericParamConstraint',
  'MethodSpec',
];
const hasDebugInformation: Reference = [
  ...hasCustomAttribute,
  'Document',
  'LocalScope',
  'LocalVariable',
  'LocalConstant',
  'ImportScope',
];

const version = { major: 'u16', minor: 'u16', build: 'u16', revision: 'u16' } as const;

export const schema = {
  Module: { generation: 'u16', name: 'string', mvid: 'guid', encId: 'guid', encBaseId: 'guid' },
  TypeRef: { scope: resolutionScope, name: 'string', namespace: 'string' },
  TypeDef: {
    flags: 'u32',
    name: 'string',
    namespace: 'string',
    baseType: typeDefOrRef,
    fields: ['Field'],
    methods: ['MethodDef'],
  },
  FieldPtr: { field: ['Field'] },
  Field: { flags: 'u16', name: 'string', signature: 'blob' },
  MethodPtr: { method: ['MethodDef'] },
  MethodDef: { rva: 'u32', implFlags: 'u16', flags: 'u16', name: 'string', signature: 'blob', parameters: ['Param'] },
  ParamPtr: { parameter: ['Param'] },
  Param: { flags: 'u16', sequence: 'u16', name: 'string' },
  InterfaceImpl: { type: ['TypeDef'], interface: typeDefOrRef },
  MemberRef: { parent: memberRefParent, name: 'string', signature: 'blob' },
  Constant: { type: 'u16', parent: hasConstant, value: 'blob' },
  CustomAttribute: { parent: hasCustomAttribute, method: attributeConstructor, value: 'blob' },
  FieldMarshal: { parent: hasFieldMarshal, nativeType: 'blob' },
  DeclSecurity: { action: 'u16', parent: hasDeclSecurity, permissions: 'blob' },
  ClassLayout: { packing: 'u16', size: 'u32', type: ['TypeDef'] },
  FieldLayout: { offset: 'u32', field: ['Field'] },
  StandAloneSig: { signature: 'blob' },
  EventMap: { type: ['TypeDef'], events: ['Event'] },
  EventPtr: { event: ['Event'] },
  Event: { flags: 'u16', name: 'string', type: typeDefOrRef },
  PropertyMap: { type: ['TypeDef'], properties: ['Property'] },
  PropertyPtr: { property: ['Property'] },
  Property: { flags: 'u16', name: 'string', signature: 'blob' },
  MethodSemantics: { semantics: 'u16', method: ['MethodDef'], association: hasSemantics },
  MethodImpl: { type: ['TypeDef'], body: methodDefOrRef, declaration: methodDefOrRef },
  ModuleRef: { name: 'string' },
  TypeSpec: { signature: 'blob' },
  ImplMap: { flags: 'u16', member: memberForwarded, name: 'string', scope: ['ModuleRef'] },
  FieldRva: { rva: 'u32', field: ['Field'] },
  EncLog: { token: 'u32', operation: 'u32' },
  EncMap: { token: 'u32' },
  Assembly: { hashAlgorithm: 'u32', ...version, flags: 'u32', publicKey: 'blob', name: 'string', culture: 'string' },
  AssemblyProcessor: { processor: 'u32' },
  AssemblyOs: { platform: 'u32', major: 'u32', minor: 'u32' },
  AssemblyRef: { ...version, flags: 'u32', publicKey: 'blob', name: 'string', culture: 'string', hash: 'blob' },
  AssemblyRefProcessor: { processor: 'u32', assembly: ['AssemblyRef'] },
  AssemblyRefOs: { platform: 'u32', major: 'u32', minor: 'u32', assembly: ['AssemblyRef'] },
  File: { flags: 'u32', name: 'string', hash: 'blob' },
  ExportedType: { flags: 'u32', typeDefId: 'u32', name: 'string', namespace: 'string', implementation },
  ManifestResource: { offset: 'u32', flags: 'u32', name: 'string', implementation },
  NestedClass: { nested: ['TypeDef'], enclosing: ['TypeDef'] },
  GenericParam: { number: 'u16', flags: 'u16', owner: typeOrMethodDef, name: 'string' },
  MethodSpec: { method: methodDefOrRef, instantiation: 'blob' },
  GenericParamConstraint: { owner: ['GenericParam'], constraint: typeDefOrRef },
  Document: { name: 'blob', hashAlgorithm: 'guid', hash: 'blob', language: 'guid' },
  MethodDebugInformation: { document: ['Document'], sequencePoints: 'blob' },
  LocalScope: {
    method: ['MethodDef'],
    imports: ['ImportScope'],
    variables: ['LocalVariable'],
    constants: ['LocalConstant'],
    start: 'u32',
    length: 'u32',
  },
  LocalVariable: { flags: 'u16', slot: 'u16', name: 'string' },
  LocalConstant: { name: 'string', signature: 'blob' },
  ImportScope: { parent: ['ImportScope'], imports: 'blob' },
  StateMachineMethod: { moveNext: ['MethodDef'], kickoff: ['MethodDef'] },
  CustomDebugInformation: { parent: hasDebugInformation, kind: 'guid', value: 'blob' },
} as const satisfies Record<TableName, Record<string, ColumnType>>;

export type ColumnOf<Name extends TableName> = keyof (typeof schema)[Name] & string;
