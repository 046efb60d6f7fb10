// Types as metadata describes them. They are interned, so `===` compares them, and they need not be loaded.
import type { FieldDef, MethodDef, TypeDef } from '../../metadata/definitions';
import type { MethodBody } from '../../metadata/method-body';
import type { PrimitiveName, TypeSignature } from '../../metadata/signatures';
import type { Token } from '../../metadata/tokens';
import type { RuntimeProfile } from '../../runtime/profile';
import type { Module } from '../module';
import { primitiveNamed } from './primitives';

export type Type = NamedType | ArrayType | PointerType | ByRefType | OpaqueType;

export interface ArrayType {
  readonly kind: 'array';
  readonly id: number;
  readonly element: Type;
  readonly rank: number;
  /** One dimension that starts at 0. */
  readonly isVector: boolean;
}

export interface PointerType {
  readonly kind: 'pointer';
  readonly id: number;
  readonly target: Type;
}

export interface ByRefType {
  readonly kind: 'byref';
  readonly id: number;
  readonly target: Type;
}

/** A type known by name alone: of an assembly not loaded yet, a parameter, a function pointer. */
export interface OpaqueType {
  readonly kind: 'opaque';
  readonly id: number;
  readonly name: string;
  readonly shape: 'class' | 'struct' | 'functionPointer' | 'unknown';
  /** Of a function pointer whose declaration is known: its parameters and then its result. */
  readonly signature?: { readonly parts: readonly Type[]; readonly convention: number };
}

/** What the generic parameters in a signature stand for, and whose tokens it has. */
export interface GenericContext {
  readonly module: Module;
  readonly typeArgs: readonly Type[];
  readonly methodArgs: readonly Type[];
}

export interface TypeResolver {
  readonly profile: RuntimeProfile;
  resolve(signature: TypeSignature | Token, context: GenericContext): Type;
}

/** Whether nothing in it is opaque. What is opaque now may resolve once more is loaded, so it is never cached. */
export function isComplete(type: Type): boolean {
  if (type.kind === 'named') return type.args.every(isComplete);
  if (type.kind === 'opaque') return type.shape === 'functionPointer';
  return isComplete(type.kind === 'array' ? type.element : type.target);
}

/** Whether a variable of this type holds a reference to an object. */
export function isReferenceType(type: Type): boolean {
  if (type.kind === 'named') return !type.isValueType;
  return type.kind === 'array' || (type.kind === 'opaque' && type.shape === 'class');
}

/** The class or struct whose members a value of this type has. */
export const namedPart = (type: Type): NamedType | undefined => (type.kind === 'named' ? type : undefined);

const deepestHierarchy = 256;

export class NamedType implements GenericContext {
  readonly kind = 'named';
  readonly methodArgs: readonly Type[] = [];
  /** The C# keyword for it, `string` and `object` included. */
  readonly primitive: PrimitiveName | undefined;
  private knownBase: NamedType | undefined;
  private isRoot = false;
  private knownFields: readonly Field[] | undefined;
  private knownAsValueType: boolean | undefined;

  constructor(
    readonly id: number,
    readonly resolver: TypeResolver,
    readonly module: Module,
    readonly definition: TypeDef,
    readonly args: readonly Type[],
    /** Whether System.Private.CoreLib defines it. */
    readonly isCore: boolean,
  ) {
    this.primitive = isCore ? primitiveNamed(definition.fullName) : undefined;
  }

  /** As metadata spells it: ``System.Collections.Generic.List`1``, `Outer+Inner`. */
  get fullName(): string {
    return this.definition.fullName;
  }

  get typeArgs(): readonly Type[] {
    return this.args;
  }

  get base(): NamedType | undefined {
    if (this.knownBase || this.isRoot) return this.knownBase;
    const token = this.definition.baseType;
    this.isRoot = token === undefined;
    if (token === undefined) return undefined;
    const base = namedPart(this.resolver.resolve(token, this));
    if (base && isComplete(base)) this.knownBase = base;
    return base;
  }

  /** Itself, then its base types. */
  get lineage(): NamedType[] {
    const lineage: NamedType[] = [this];
    for (let type = this.base; type && lineage.length < deepestHierarchy; type = type.base) lineage.push(type);
    return lineage;
  }

  get isValueType(): boolean {
    return (this.knownAsValueType ??=
      this.isEnum || (this.base?.fullName === 'System.ValueType' && this.fullName !== 'System.Enum'));
  }

  get isEnum(): boolean {
    return this.base?.fullName === 'System.Enum';
  }

  /** For an enum, the integer type that it is stored as. */
  get enumBase(): NamedType | undefined {
    const storage = this.isEnum ? this.fields.find((field) => !field.definition.isStatic) : undefined;
    return storage && namedPart(storage.type);
  }

  /** For `T?` over a struct, `T`. */
  get nullableOf(): Type | undefined {
    return this.isCore && this.fullName === 'System.Nullable`1' ? this.args[0] : undefined;
  }

  /** Those that it declares, static ones too. */
  get fields(): readonly Field[] {
    return (this.knownFields ??= this.definition.fields.map((field) => new Field(this, field)));
  }

  /** Those that it lists itself; a base type may add more. */
  get interfaces(): Type[] {
    return this.definition.interfaces.map((token) => this.resolver.resolve(token, this));
  }

  /** Its own or the nearest inherited one. */
  findField(name: string): Field | undefined {
    for (const type of this.lineage) {
      const field = type.fields.find((candidate) => candidate.name === name);
      if (field) return field;
    }
    return undefined;
  }

  /** Itself or the base type that has this metadata name. */
  ancestor(fullName: string): NamedType | undefined {
    return this.lineage.find((type) => type.fullName === fullName);
  }

  hasAttribute(fullName: string): boolean {
    return this.module.metadata.attribute(this.definition.token, fullName) !== undefined;
  }
}

export class Field {
  private knownType: Type | undefined;

  constructor(
    readonly owner: NamedType,
    readonly definition: FieldDef,
  ) {}

  get name(): string {
    return this.definition.name;
  }

  get type(): Type {
    const type = this.knownType ?? this.owner.resolver.resolve(this.definition.type, this.owner);
    if (!this.knownType && isComplete(type)) this.knownType = type;
    return type;
  }
}

/** A method with its generic arguments and those of its type. */
export class Method implements GenericContext {
  constructor(
    readonly owner: NamedType,
    readonly definition: MethodDef,
    readonly methodArgs: readonly Type[] = [],
  ) {}

  get module(): Module {
    return this.owner.module;
  }

  get typeArgs(): readonly Type[] {
    return this.owner.args;
  }

  get parameterTypes(): Type[] {
    return this.definition.signature.parameters.map((parameter) => this.resolve(parameter));
  }

  get returnType(): Type {
    return this.resolve(this.definition.signature.returnType);
  }

  get body(): MethodBody | undefined {
    return this.module.image.methodBody(this.definition);
  }

  /** A type that this method's signature or code mentions. */
  resolve(signature: TypeSignature | Token): Type {
    return this.owner.resolver.resolve(signature, this);
  }
}
