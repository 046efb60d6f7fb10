// What a module defines. The classes refer to each other, so they share a file. Each is a view of one row: it decodes a
// column when asked, and there is one object for each row, so that definitions compare by identity.

import { constantOf, type Constant } from './constants';
import { memberLists } from './member-lists';
import { memo } from './memo';
import {
  genericParametersOf,
  parametersOf,
  resultParameterOf,
  type GenericParameter,
  type Parameter,
} from './parameters';
import { decodeFieldSignature, decodeMethodSignature, type MethodSignature, type TypeSignature } from './signatures';
import type { Tables } from './tables';
import { unlessNil, type Token } from './tokens';
import { fullNameOf, nestingOf } from './type-names';

export type { GenericParameter, Parameter };

const TypeFlag = { sequential: 0x08, explicit: 0x10, interface: 0x20, abstract: 0x80, sealed: 0x100 } as const;
const MemberFlag = { accessMask: 0x07, public: 0x06, static: 0x10 } as const;
const FieldFlag = { readOnly: 0x20, literal: 0x40 } as const;
const MethodFlag = {
  final: 0x20,
  virtual: 0x40,
  newSlot: 0x100,
  abstract: 0x400,
  specialName: 0x800,
  pInvoke: 0x2000,
} as const;
const asyncImplFlag = 0x2000;
const Semantics = { setter: 0x01, getter: 0x02 } as const;

export class Definitions {
  constructor(public tables: Tables) {}

  readonly typeDef = memo((token: Token): TypeDef => new TypeDef(this, this.tables.TypeDef.checked(token)));
  readonly field = memo((token: Token): FieldDef => new FieldDef(this, this.tables.Field.checked(token)));
  readonly method = memo((token: Token): MethodDef => new MethodDef(this, this.tables.MethodDef.checked(token)));
  readonly earlier = memo((version: number) =>
    memo((token: Token): MethodDef => new MethodDef(this, this.tables.MethodDef.checked(token), version)),
  );
  readonly property = memo((token: Token): PropertyDef => new PropertyDef(this, this.tables.Property.checked(token)));
}

abstract class Definition {
  constructor(
    protected readonly module: Definitions,
    readonly token: Token,
  ) {}

  protected get tables(): Tables {
    return this.module.tables;
  }
}

export class TypeDef extends Definition {
  #name?: string;
  #fullName?: string;
  #nesting?: readonly Token[];
  #fields?: readonly FieldDef[];
  #methods?: readonly MethodDef[];
  #properties?: readonly PropertyDef[];
  #genericParameters?: readonly GenericParameter[];

  get name(): string {
    return (this.#name ??= this.tables.TypeDef.string(this.token, 'name'));
  }

  get flags(): number {
    return this.tables.TypeDef.number(this.token, 'flags');
  }

  get namespace(): string {
    return this.tables.TypeDef.string(this.token, 'namespace');
  }

  get fullName(): string {
    return (this.#fullName ??= fullNameOf(this.tables, this.token));
  }

  get isInterface(): boolean {
    return (this.flags & TypeFlag.interface) !== 0;
  }

  get isAbstract(): boolean {
    return (this.flags & TypeFlag.abstract) !== 0;
  }

  get isSealed(): boolean {
    return (this.flags & TypeFlag.sealed) !== 0;
  }

  get layoutKind(): 'auto' | 'sequential' | 'explicit' {
    if (this.flags & TypeFlag.explicit) return 'explicit';
    return this.flags & TypeFlag.sequential ? 'sequential' : 'auto';
  }

  get layout(): { packing: number; size: number } | undefined {
    const rows = this.tables.ClassLayout;
    const [row] = rows.referringTo('type', this.token);
    return row === undefined ? undefined : { packing: rows.number(row, 'packing'), size: rows.number(row, 'size') };
  }

  get baseType(): Token | undefined {
    return unlessNil(this.tables.TypeDef.reference(this.token, 'baseType'));
  }

  get enclosing(): TypeDef | undefined {
    const [, outer] = (this.#nesting ??= nestingOf(this.tables, this.token));
    return outer === undefined ? undefined : this.module.typeDef(outer);
  }

  get nested(): readonly TypeDef[] {
    const rows = this.tables.NestedClass;
    return rows.referringTo('enclosing', this.token).map((row) => this.module.typeDef(rows.reference(row, 'nested')));
  }

  get fields(): readonly FieldDef[] {
    return (this.#fields ??= memberLists.fields.of(this.tables, this.token).map(this.module.field));
  }

  get methods(): readonly MethodDef[] {
    return (this.#methods ??= memberLists.methods.of(this.tables, this.token).map(this.module.method));
  }

  get properties(): readonly PropertyDef[] {
    return (this.#properties ??= this.tables.PropertyMap.referringTo('type', this.token)
      .flatMap((row) => memberLists.properties.of(this.tables, row))
      .map(this.module.property));
  }

  get interfaces(): readonly Token[] {
    const rows = this.tables.InterfaceImpl;
    return rows.referringTo('type', this.token).map((row) => rows.reference(row, 'interface'));
  }

  get genericParameters(): readonly GenericParameter[] {
    return (this.#genericParameters ??= genericParametersOf(this.tables, this.token));
  }

  /** The explicit ones only: an override by name and signature has no row. */
  get overrides(): readonly { declaration: Token; body: Token }[] {
    const rows = this.tables.MethodImpl;
    return rows
      .referringTo('type', this.token)
      .map((row) => ({ declaration: rows.reference(row, 'declaration'), body: rows.reference(row, 'body') }));
  }
}

export class FieldDef extends Definition {
  #name?: string;
  #owner?: TypeDef;
  #type?: TypeSignature;

  get name(): string {
    return (this.#name ??= this.tables.Field.string(this.token, 'name'));
  }

  get flags(): number {
    return this.tables.Field.number(this.token, 'flags');
  }

  get owner(): TypeDef {
    return (this.#owner ??= this.module.typeDef(memberLists.fields.ownerOf(this.tables, this.token)));
  }

  get isStatic(): boolean {
    return (this.flags & MemberFlag.static) !== 0;
  }

  get isPublic(): boolean {
    return (this.flags & MemberFlag.accessMask) === MemberFlag.public;
  }

  get isLiteral(): boolean {
    return (this.flags & FieldFlag.literal) !== 0;
  }

  get isReadOnly(): boolean {
    return (this.flags & FieldFlag.readOnly) !== 0;
  }

  get type(): TypeSignature {
    return (this.#type ??= decodeFieldSignature(this.tables.Field.blob(this.token, 'signature')));
  }

  get constant(): Constant | undefined {
    return constantOf(this.tables, this.token);
  }

  get rva(): number | undefined {
    const [row] = this.tables.FieldRva.referringTo('field', this.token);
    return row === undefined ? undefined : this.tables.FieldRva.number(row, 'rva');
  }

  get explicitOffset(): number | undefined {
    const [row] = this.tables.FieldLayout.referringTo('field', this.token);
    return row === undefined ? undefined : this.tables.FieldLayout.number(row, 'offset');
  }
}

export class MethodDef extends Definition {
  #name?: string;
  #owner?: TypeDef;
  #signature?: MethodSignature;
  #parameters?: readonly Parameter[];
  #genericParameters?: readonly GenericParameter[];

  constructor(
    module: Definitions,
    token: Token,
    /** Present where it stands for a body that an edit has replaced, which a call that had begun still runs. */
    readonly version?: number,
  ) {
    super(module, token);
  }

  /** The one that its type lists. */
  get latest(): MethodDef {
    return this.module.method(this.token);
  }

  get name(): string {
    return (this.#name ??= this.tables.MethodDef.string(this.token, 'name'));
  }

  get flags(): number {
    return this.tables.MethodDef.number(this.token, 'flags');
  }

  get owner(): TypeDef {
    return (this.#owner ??= this.module.typeDef(memberLists.methods.ownerOf(this.tables, this.token)));
  }

  get implFlags(): number {
    return this.tables.MethodDef.number(this.token, 'implFlags');
  }

  get rva(): number {
    return this.tables.MethodDef.number(this.token, 'rva');
  }

  get isStatic(): boolean {
    return (this.flags & MemberFlag.static) !== 0;
  }

  get isPublic(): boolean {
    return (this.flags & MemberFlag.accessMask) === MemberFlag.public;
  }

  get isVirtual(): boolean {
    return (this.flags & MethodFlag.virtual) !== 0;
  }

  get isOverridable(): boolean {
    return this.isVirtual && (this.flags & MethodFlag.final) === 0;
  }

  get isAbstract(): boolean {
    return (this.flags & MethodFlag.abstract) !== 0;
  }

  get isNewSlot(): boolean {
    return (this.flags & MethodFlag.newSlot) !== 0;
  }

  get isSpecialName(): boolean {
    return (this.flags & MethodFlag.specialName) !== 0;
  }

  get isPInvoke(): boolean {
    return (this.flags & MethodFlag.pInvoke) !== 0;
  }

  /** An async method without a state machine. Its IL returns the bare result, and the runtime makes the task. */
  get isRuntimeAsync(): boolean {
    return (this.implFlags & asyncImplFlag) !== 0;
  }

  get signature(): MethodSignature {
    return (this.#signature ??= decodeMethodSignature(this.tables.MethodDef.blob(this.token, 'signature')));
  }

  get resultParameter(): Token | undefined {
    return resultParameterOf(this.tables, this.token);
  }

  get parameters(): readonly Parameter[] {
    return (this.#parameters ??= parametersOf(this.tables, this.token, this.signature.parameters.length));
  }

  get genericParameters(): readonly GenericParameter[] {
    return (this.#genericParameters ??= genericParametersOf(this.tables, this.token));
  }
}

export class PropertyDef extends Definition {
  #name?: string;
  #signature?: MethodSignature;

  get name(): string {
    return (this.#name ??= this.tables.Property.string(this.token, 'name'));
  }

  get signature(): MethodSignature {
    return (this.#signature ??= decodeMethodSignature(this.tables.Property.blob(this.token, 'signature')));
  }

  get getter(): MethodDef | undefined {
    return this.accessor(Semantics.getter);
  }

  get setter(): MethodDef | undefined {
    return this.accessor(Semantics.setter);
  }

  private accessor(semantics: number): MethodDef | undefined {
    const rows = this.tables.MethodSemantics;
    const row = rows.referringTo('association', this.token).find((each) => rows.number(each, 'semantics') & semantics);
    return row === undefined ? undefined : this.module.method(rows.reference(row, 'method'));
  }
}
