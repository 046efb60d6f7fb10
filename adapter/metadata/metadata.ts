import { damagedMetadata } from '../errors/metadata';
import { CustomAttribute, type AttributeConstructor } from './custom-attributes';
import { Definitions, type FieldDef, type MethodDef, type PropertyDef, type TypeDef } from './definitions';
import { lazy, memo } from './memo';
import {
  decodeInstantiation,
  decodeLocalsSignature,
  decodeMemberSignature,
  decodeMethodSignature,
  decodeTypeSignature,
  type MemberSignature,
  type MethodSignature,
  type PrimitiveName,
  type TypeSignature,
} from './signatures';
import { Streams } from './streams';
import { readTables, type Tables } from './tables';
import { formatToken, rowOf, Table, tableOf, tokenOf, userStringTag, type Token } from './tokens';
import { fullNameOf, nestingOf } from './type-names';

export interface AssemblyName {
  name: string;
  /** Four numbers: `10.0.0.0`. */
  version: string;
  /** Empty for the neutral culture. */
  culture: string;
}

interface TypeRef {
  name: string;
  namespace: string;
  /** An AssemblyRef, the enclosing TypeRef, a ModuleRef, or this Module. */
  scope: Token;
}

interface MemberRef {
  parent: Token;
  name: string;
  signature: MemberSignature;
}

interface MethodSpec {
  method: Token;
  args: readonly TypeSignature[];
}

const moduleRow = tokenOf(Table.Module, 1);
const assemblyRow = tokenOf(Table.Assembly, 1);

/** The ECMA-335 metadata of one module. Opening it reads the headers only; a row is decoded when first asked for. */
export class Metadata {
  private streams: Streams;
  private tables: Tables;
  private readonly definitions: Definitions;

  constructor(bytes: Buffer) {
    this.streams = new Streams(bytes);
    this.tables = readTables(this.streams);
    this.definitions = new Definitions(this.tables);
  }

  /** For a module that is being emitted. Its rows keep their tokens, so what has been decoded stays true. */
  grow(bytes: Buffer): void {
    const streams = new Streams(bytes);
    this.definitions.tables = this.tables = readTables(streams);
    this.streams = streams;
    this.typesNamed = this.typeIndex();
    this.attributesOf = this.attributeIndex();
  }

  get mvid(): string {
    return this.tables.Module.guid(moduleRow, 'mvid');
  }

  get moduleName(): string {
    return this.tables.Module.string(moduleRow, 'name');
  }

  get assembly(): AssemblyName | undefined {
    return this.tables.Assembly.has(assemblyRow) ? this.assemblyName(assemblyRow) : undefined;
  }

  get assemblyRefs(): readonly AssemblyName[] {
    return this.tables.AssemblyRef.all().map(this.assemblyName);
  }

  assemblyRef(token: Token): AssemblyName {
    return this.assemblyName(this.tables.AssemblyRef.checked(token));
  }

  typeDef(token: Token): TypeDef {
    return this.definitions.typeDef(token);
  }

  /** With a `version`, one that an edit has replaced. */
  method(token: Token, version?: number): MethodDef {
    return version === undefined ? this.definitions.method(token) : this.definitions.earlier(version)(token);
  }

  field(token: Token): FieldDef {
    return this.definitions.field(token);
  }

  property(token: Token): PropertyDef {
    return this.definitions.property(token);
  }

  readonly typeRef = memo((token: Token): TypeRef => {
    const rows = this.tables.TypeRef;
    // Taking the enclosing type from the whole chain rejects a cycle, so callers can follow `scope` freely.
    const scope = nestingOf(this.tables, token)[1] ?? rows.reference(token, 'scope');
    return { name: rows.string(token, 'name'), namespace: rows.string(token, 'namespace'), scope };
  });

  readonly typeSpec = memo((token: Token) => decodeTypeSignature(this.tables.TypeSpec.blob(token, 'signature')));

  readonly memberRef = memo((token: Token): MemberRef => {
    const rows = this.tables.MemberRef;
    const signature = decodeMemberSignature(rows.blob(token, 'signature'));
    return { parent: rows.reference(token, 'parent'), name: rows.string(token, 'name'), signature };
  });

  readonly methodSpec = memo((token: Token): MethodSpec => {
    const rows = this.tables.MethodSpec;
    return { method: rows.reference(token, 'method'), args: decodeInstantiation(rows.blob(token, 'instantiation')) };
  });

  get typeSpecs(): TypeSignature[] {
    return this.tables.TypeSpec.all().map(this.typeSpec);
  }

  get methodSpecs(): MethodSpec[] {
    return this.tables.MethodSpec.all().map(this.methodSpec);
  }

  /** Whether it defines this type or method. */
  has(token: Token): boolean {
    return this.tables.TypeDef.has(token) || this.tables.MethodDef.has(token);
  }

  localTypes(token: Token): readonly TypeSignature[] {
    return decodeLocalsSignature(this.tables.StandAloneSig.blob(token, 'signature'));
  }

  userString(token: Token): string {
    if (tableOf(token) !== userStringTag) throw damagedMetadata(`${formatToken(token)} is not a string`);
    return this.streams.userString(rowOf(token));
  }

  *typeDefs(): Iterable<TypeDef> {
    for (const token of this.tables.TypeDef.all()) yield this.typeDef(token);
  }

  methodsNamed(name: string): MethodDef[] {
    return this.tables.MethodDef.withString('name', name).map(this.definitions.method);
  }

  memberRefsNamed(name: string): Token[] {
    return this.tables.MemberRef.withString('name', name);
  }

  /** Of what a `calli` calls. */
  callSignature(token: Token): MethodSignature {
    return decodeMethodSignature(this.tables.StandAloneSig.blob(token, 'signature'));
  }

  /** Among the types that are not nested. */
  findType(namespace: string, name: string): TypeDef | undefined {
    return this.typesNamed(name).find((type) => type.namespace === namespace && !type.enclosing);
  }

  /** The assembly that a top-level type has moved to. */
  forwardedTo(namespace: string, name: string): AssemblyName | undefined {
    const rows = this.tables.ExportedType;
    const target = rows
      .withString('name', name)
      .filter((row) => rows.string(row, 'namespace') === namespace)
      .map((row) => rows.reference(row, 'implementation'))
      .find((implementation) => tableOf(implementation) === Table.AssemblyRef);
    return target === undefined ? undefined : this.assemblyRef(target);
  }

  attributes(owner: Token): readonly CustomAttribute[] {
    return this.attributesOf(owner);
  }

  attribute(owner: Token, fullName: string): CustomAttribute | undefined {
    return this.attributes(owner).find((attribute) => attribute.typeName === fullName);
  }

  private readonly assemblyName = memo((token: Token): AssemblyName => {
    const rows = tableOf(token) === Table.Assembly ? this.tables.Assembly : this.tables.AssemblyRef;
    const version = (['major', 'minor', 'build', 'revision'] as const).map((part) => rows.number(token, part));
    return { name: rows.string(token, 'name'), version: version.join('.'), culture: rows.string(token, 'culture') };
  });

  private typesNamed = this.typeIndex();

  private typeIndex(): (name: string) => TypeDef[] {
    return memo((name: string) => this.tables.TypeDef.withString('name', name).map(this.definitions.typeDef));
  }

  private attributesOf = this.attributeIndex();

  private attributeIndex(): (owner: Token) => readonly CustomAttribute[] {
    return memo((owner: Token) => this.tables.CustomAttribute.referringTo('parent', owner).map(this.attributeAt));
  }

  private readonly attributeAt = memo((row: Token) => {
    const rows = this.tables.CustomAttribute;
    return new CustomAttribute(rows.reference(row, 'parent'), this.constructorOf(row), rows.blob(row, 'value'));
  });

  private constructorOf(attribute: Token): AttributeConstructor {
    return this.attributeConstructor(this.tables.CustomAttribute.reference(attribute, 'method'));
  }

  private readonly attributeConstructor = memo((token: Token): AttributeConstructor => {
    const isOwn = tableOf(token) === Table.MethodDef;
    const parent = isOwn ? this.method(token).owner.token : this.tables.MemberRef.reference(token, 'parent');
    const type = tableOf(parent) === Table.TypeSpec ? this.typeSpec(parent) : undefined;
    const generic = type?.kind === 'named' ? type : undefined;
    const rows = isOwn ? this.tables.MethodDef : this.tables.MemberRef;
    return {
      token,
      typeName: fullNameOf(this.tables, generic?.token ?? parent),
      parameters: lazy(() =>
        decodeMethodSignature(rows.blob(token, 'signature')).parameters.map((parameter) =>
          instantiate(parameter, generic?.args ?? []),
        ),
      ),
      underlyingType: (enumType) => this.underlyingType(enumType),
    };
  });

  private underlyingType(enumType: Token | string): PrimitiveName | undefined {
    const definition =
      typeof enumType === 'string'
        ? this.findSerializedType(enumType)
        : this.tables.TypeDef.has(enumType)
          ? this.typeDef(enumType)
          : undefined;
    const type = definition?.fields.find((field) => !field.isStatic)?.type;
    return type?.kind === 'primitive' ? type.name : undefined;
  }

  /** `Shop.Order+State`, with or without an assembly after a comma. */
  private findSerializedType(serialized: string): TypeDef | undefined {
    const [fullName = '', assembly] = serialized.split(',');
    if (assembly !== undefined && assembly.trim() !== this.assembly?.name) return undefined;
    return this.typesNamed(fullName.split(/[.+]/).at(-1) ?? '').find((type) => type.fullName === fullName);
  }
}

/** Goes only as deep as the parameter of a generic attribute can: `T` and `T[]`. */
function instantiate(type: TypeSignature, args: readonly TypeSignature[]): TypeSignature {
  if (type.kind === 'array') return { ...type, element: instantiate(type.element, args) };
  return type.kind === 'typeParameter' ? (args[type.index] ?? type) : type;
}
