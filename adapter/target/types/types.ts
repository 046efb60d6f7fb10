import type { GenericParameter, MethodDef, TypeDef } from '../../metadata/definitions';
import type { PrimitiveName, TypeSignature } from '../../metadata/signatures';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import type { RuntimeProfile } from '../../runtime/profile';
import type { Module } from '../module';
import type { Modules } from '../modules';
import { Definitions } from './definitions';
import { argumentList, typeName } from './names';
import { primitives } from './primitives';
import {
  type ArrayType,
  type ByRefType,
  type GenericContext,
  Method,
  NamedType,
  type OpaqueType,
  type PointerType,
  type Type,
  type TypeResolver,
} from './type';

/** Makes and interns the program's types. */
export class Types implements TypeResolver {
  readonly definitions: Definitions;
  private readonly interned = new Map<string, Type>();
  private readonly coreTypes = new Map<string, TypeDef>();
  private readonly primitiveTypes = new Map<PrimitiveName, NamedType>();
  private lastId = 0;

  constructor(
    private readonly modules: Modules,
    readonly profile: RuntimeProfile,
  ) {
    this.definitions = new Definitions(modules);
  }

  /** Without `args`, a generic type's parameters stay open. */
  named(module: Module, definition: TypeDef, args: readonly Type[] = this.open(definition)): NamedType {
    const key = `${module.id}:${definition.token}<${args.map((arg) => arg.id).join()}>`;
    return this.intern(key, (id) => new NamedType(id, this, module, definition, args, module === this.modules.core));
  }

  /** A type of the core library, such as `System.Decimal` or ``System.Nullable`1``. */
  core(fullName: string, ...args: Type[]): NamedType {
    const definition = this.coreTypes.get(fullName) ?? this.definitions.named(fullName)?.type;
    if (!definition) throw new Error(`The core library has no ${fullName}`);
    this.coreTypes.set(fullName, definition);
    return this.named(this.modules.core, definition, args);
  }

  primitive(name: PrimitiveName): NamedType {
    let type = this.primitiveTypes.get(name);
    if (!type) this.primitiveTypes.set(name, (type = this.core(`System.${primitives[name].name}`)));
    return type;
  }

  array(element: Type, rank = 1, isVector = rank === 1): ArrayType {
    return this.intern(`${element.id}[${rank}${isVector}]`, (id) => ({ kind: 'array', id, element, rank, isVector }));
  }

  pointer(target: Type): PointerType {
    return this.intern(`${target.id}*`, (id) => ({ kind: 'pointer', id, target }));
  }

  byRef(target: Type): ByRefType {
    return this.intern(`${target.id}&`, (id) => ({ kind: 'byref', id, target }));
  }

  opaque(name: string, shape: OpaqueType['shape']): OpaqueType {
    return this.intern(`?${shape} ${name}`, (id) => ({ kind: 'opaque', id, name, shape }));
  }

  /** `args` are those of the method's type and then its own. Without all of them, the parameters stay open. */
  method(module: Module, definition: MethodDef, args: readonly Type[] = []): Method {
    const ofType = definition.owner.genericParameters.length;
    const known = args.length === ofType + definition.genericParameters.length;
    const owner = this.named(module, definition.owner, known ? args.slice(0, ofType) : undefined);
    return new Method(owner, definition, known ? args.slice(ofType) : this.open(definition));
  }

  resolve(signature: TypeSignature | Token, context: GenericContext): Type {
    if (typeof signature === 'number') return this.resolveToken(signature, 'unknown', [], context);
    const resolve = (inner: TypeSignature): Type => this.resolve(inner, context);
    switch (signature.kind) {
      case 'primitive':
        return this.primitive(signature.name);
      case 'named': {
        const shape = signature.isValueType ? 'struct' : 'class';
        return this.resolveToken(signature.token, shape, signature.args.map(resolve), context);
      }
      case 'array':
        return this.array(resolve(signature.element), signature.rank, signature.isVector);
      case 'pointer':
        return this.pointer(resolve(signature.target));
      case 'byref':
        return this.byRef(resolve(signature.target));
      case 'typeParameter':
        return context.typeArgs[signature.index] ?? this.opaque(`T${signature.index}`, 'unknown');
      case 'methodParameter':
        return context.methodArgs[signature.index] ?? this.opaque(`M${signature.index}`, 'unknown');
      case 'functionPointer': {
        const parts = [...signature.signature.parameters, signature.signature.returnType].map(resolve);
        const { convention } = signature;
        const name = `delegate*${convention === 0 ? '' : ' unmanaged'}${argumentList(parts)}`;
        const type = { kind: 'opaque', name, shape: 'functionPointer', signature: { parts, convention } } as const;
        return this.intern(`*${convention}(${parts.map(({ id }) => id).join()})`, (id) => ({ ...type, id }));
      }
    }
  }

  /** The same type by the definitions of today, for one that has been kept across an edit. */
  current(type: Type): Type {
    if (type.kind === 'array') return this.array(this.current(type.element), type.rank, type.isVector);
    if (type.kind !== 'named') return type;
    const { module, definition, args } = type;
    return this.named(
      module,
      module.metadata.typeDef(definition.token),
      args.map((arg) => this.current(arg)),
    );
  }

  /** Lets go of the types of a module that has unloaded, or been edited. */
  forget(module: Module): void {
    const mentions = (type: Type): boolean => {
      if (type.kind === 'named') return type.module === module || type.args.some(mentions);
      if (type.kind === 'opaque') return type.signature?.parts.some(mentions) ?? false;
      return mentions(type.kind === 'array' ? type.element : type.target);
    };
    for (const [key, type] of this.interned) if (mentions(type)) this.interned.delete(key);
  }

  private resolveToken(token: Token, shape: OpaqueType['shape'], args: Type[], context: GenericContext): Type {
    const { metadata } = context.module;
    if (tableOf(token) === Table.TypeSpec) return this.resolve(metadata.typeSpec(token), context);
    const found = this.definitions.of(context.module, token);
    if (found) return this.named(found.module, found.type, args.length > 0 ? args : undefined);
    const { namespace, name } = metadata.typeRef(token);
    const list = args.length > 0 ? `<${args.map((arg) => typeName(arg)).join(', ')}>` : '';
    return this.opaque(`${namespace && `${namespace}.`}${name.replace(/`\d+$/, '')}${list}`, shape);
  }

  private open(generic: { genericParameters: readonly GenericParameter[] }): Type[] {
    return generic.genericParameters.map(({ name }) => this.opaque(name, 'unknown'));
  }

  private intern<T extends Type>(key: string, make: (id: number) => T): T {
    let type = this.interned.get(key);
    if (!type) this.interned.set(key, (type = make(++this.lastId)));
    return type as T;
  }
}
