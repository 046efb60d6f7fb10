// Finds the methods that may write to a field: those that name it, and those that its address can get to as an argument,
// as a result or in a `ref` field. The search goes by names, so it finds too much rather than too little.
import { attempt } from '../../errors/failure';
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import type { Instruction } from '../../metadata/instructions';
import { Table, tableOf, type Token, tokenOf } from '../../metadata/tokens';
import { callee } from '../../target/call-sites';
import type { Module } from '../../target/module';
import { isFramework } from '../../target/types/definitions';
import { instanceFields, isRefLike } from '../../target/types/fields';
import { resolveField, resolveMethod } from '../../target/types/members';
import type { Field, Method, Type } from '../../target/types/type';
import type { ModuleParts } from '../modules/parts';
import { AddressFlow, type Store, type Surroundings } from './address-flow';
import type { FieldPath } from './cell';

const Access = { mask: 7, private: 1 } as const;
const readOnlyAttribute = 'System.Runtime.CompilerServices.IsReadOnlyAttribute';

export const runsOptimized = (module: Module): boolean => module.isOptimized || module.image.isReadyToRun;

const isSame = (one: Field, other: Field): boolean =>
  one.owner.module === other.owner.module && one.definition.token === other.definition.token;

const isSibling = ({ owner }: Field, other: Field): boolean =>
  owner.module === other.owner.module && owner.definition.token === other.owner.definition.token;

const overlaps = ({ owner }: Field): boolean => owner.definition.layoutKind === 'explicit';
const canCarry = (type: Type): boolean => type.kind === 'byref' || type.kind === 'pointer' || isRefLike(type);
const outermost = (type: TypeDef): TypeDef => (type.enclosing ? outermost(type.enclosing) : type);
const withNested = (type: TypeDef): TypeDef[] => [type, ...type.nested.flatMap(withNested)];

/** With the replaced bodies that calls still run. */
function methodsOf({ metadata, edits }: Module, types: Iterable<TypeDef> = metadata.typeDefs()): MethodDef[] {
  const earlier = (edits?.runningVersions ?? []).map(({ method, version }) => metadata.method(method, version));
  return [...[...types].flatMap(({ methods }) => methods), ...earlier];
}

function nameOfField({ metadata }: Module, token: Token): string {
  return (tableOf(token) === Table.Field ? metadata.field(token) : metadata.memberRef(token)).name;
}

/** Whether a method leaves the struct that it is called on as it is. */
function keepsReceiver({ owner, definition, module }: Method): boolean {
  if (definition.isStatic || definition.name === '.ctor') return false;
  const isMarked = [owner.definition, definition].some(({ token }) =>
    module.metadata.attribute(token, readOnlyAttribute),
  );
  return !isRefLike(owner) && (isMarked || !!owner.primitive || !!owner.nullableOf || owner.fullName === 'System.Enum');
}

export class StoreSearch {
  /** What is looked for in each module, also in those that load later. */
  private readonly queries = new Map<string, (module: Module) => void>();
  private readonly due = new Map<MethodDef, Module>();
  /** Those that hand the address to a method whose module has not loaded. */
  private readonly unresolved = new Map<MethodDef, Module>();
  private readonly args = new WeakMap<MethodDef, Set<number>>();
  private readonly watched: Field[];

  constructor(
    private readonly parts: ModuleParts,
    private readonly path: FieldPath,
    /** It may hear of a method again, with more stores. */
    private readonly found: (module: Module, method: MethodDef, stores: Store[]) => void,
  ) {
    const [outer] = path;
    this.watched = overlaps(outer) && !outer.definition.isStatic ? instanceFields(outer.owner) : [outer];
    for (const field of this.watched) this.ask(`field ${field.name}`, (module) => this.findUsesOf(field, module));
    this.finish();
  }

  moduleLoaded(module: Module): void {
    for (const [method, home] of this.unresolved) if (home.isLoaded && this.isListed(home)) this.due.set(method, home);
    this.unresolved.clear();
    for (const query of [...this.queries.values()]) attempt(() => query(module));
    this.finish();
  }

  private isListed(module: Module): boolean {
    return [...this.parts.target.modules].includes(module);
  }

  /** In other code a write is put down to the statement that has called it. */
  private isFollowed(module: Module): boolean {
    return module.isLoaded && (!runsOptimized(module) || (!isFramework(module) && module.pdb !== undefined));
  }

  private ask(key: string, query: (module: Module) => void): void {
    if (this.queries.has(key)) return;
    this.queries.set(key, query);
    for (const module of this.parts.target.modules) attempt(() => query(module));
  }

  private finish(): void {
    for (const [method, module] of this.due) {
      this.due.delete(method);
      const flow = new AddressFlow(module, method, this.surroundingsOf(module, method), runsOptimized(module));
      const stores = attempt(() => flow.findStores()) ?? [];
      if (stores.length > 0) this.found(module, method, stores);
    }
  }

  private findUsesOf({ owner, definition, name }: Field, module: Module): void {
    const isPrivate = (definition.flags & Access.mask) === Access.private;
    if (module === owner.module) {
      const types = isPrivate ? withNested(outermost(module.metadata.typeDef(owner.definition.token))) : undefined;
      this.findUses(module, [definition.token, ...module.metadata.memberRefsNamed(name)], types);
    } else if (!isPrivate && (this.isFollowed(module) || !isFramework(module) || isFramework(owner.module))) {
      this.findUses(module, module.metadata.memberRefsNamed(name));
    }
  }

  /** Looking for a token's bytes saves decoding every method. */
  private findUses(module: Module, tokens: Token[], types?: TypeDef[]): void {
    const patterns = tokens.map((token) => Buffer.from(Uint32Array.of(token).buffer));
    for (const method of patterns.length > 0 ? methodsOf(module, types) : []) {
      const il = attempt(() => module.image.methodBody(method))?.il;
      if (il && patterns.some((pattern) => il.includes(pattern))) this.due.set(method, module);
    }
  }

  private giveAddress(module: Module, method: MethodDef, positions: number[]): void {
    const known = this.args.get(method) ?? new Set();
    if (method.rva === 0 || positions.every((position) => known.has(position))) return;
    this.args.set(method, new Set([...known, ...positions]));
    this.due.set(method, module);
    for (const { method: token, version } of method.version === undefined ? (module.edits?.runningVersions ?? []) : [])
      if (token === method.token) this.giveAddress(module, module.metadata.method(token, version), positions);
  }

  /** For a call whose target is known only as it runs. Of a delegate's not even the name is. */
  private giveAddressToAll(name: string | undefined, count: number, positions: number[], hasThis: boolean): void {
    this.ask(`callees ${name} ${count} ${positions.join()} ${hasThis}`, (module) => {
      for (const method of this.isFollowed(module) ? methodsOf(module) : []) {
        if (name !== undefined && method.name !== name && !method.name.endsWith(`.${name}`)) continue;
        const { parameters } = method.signature;
        const own = positions.map((position) => position - Number(hasThis) + Number(!method.isStatic));
        const takesAddress = (position: number): boolean => {
          const { owner, parameterTypes } = this.parts.target.types.method(module, method);
          const type = parameterTypes[position - Number(!method.isStatic)];
          return type ? canCarry(type) : owner.isValueType;
        };
        if (parameters.length === count && own.every(takesAddress)) this.giveAddress(module, method, own);
      }
    });
  }

  private surroundingsOf(module: Module, method: MethodDef): Surroundings {
    const { types } = this.parts.target;
    const context = types.method(module, method);
    const fieldOf = (token: Token): Field | undefined => attempt(() => resolveField(types, token, context));
    return {
      args: this.args.get(method) ?? new Set(),
      roleOf: (token) => {
        const name = nameOfField(module, token);
        if (this.queries.has(`carrier ${name}`)) return 'carrier';
        const mayMatter = this.path.length > 1 || this.watched.some((each) => each.name === name);
        const field = mayMatter ? fieldOf(token) : undefined;
        if (!field) return undefined;
        if (this.watched.some((each) => isSame(each, field))) return 'watched';
        const inner = this.path.slice(1).filter((each) => isSibling(each, field));
        return inner.length > 0 && !overlaps(field) && !inner.some((each) => isSame(each, field))
          ? 'beside'
          : undefined;
      },
      canCarry: (token) => {
        const isField = tableOf(token) === Table.Field || tableOf(token) === Table.MemberRef;
        const type = isField ? fieldOf(token)?.type : context.resolve(token);
        return !type || canCarry(type);
      },
      call: (token, positions, instruction) => this.call(context, token, positions, instruction),
      keptIn: (token) => this.findCarriers(nameOfField(module, token), module),
      returned: () => this.findCallers(method.name.replace(/^.+\./, ''), module),
    };
  }

  private findCarriers(name: string, home: Module): void {
    this.ask(`carrier ${name}`, (module) => {
      if (module !== home && !this.isFollowed(module)) return;
      const fields = [...module.metadata.typeDefs()].flatMap((type) =>
        type.fields.filter((each) => each.name === name),
      );
      this.findUses(module, [...fields.map(({ token }) => token), ...module.metadata.memberRefsNamed(name)]);
    });
  }

  private findCallers(name: string, home: Module): void {
    this.ask(`callers ${name}`, (module) => {
      if (module !== home && !this.isFollowed(module)) return;
      const { metadata } = module;
      const tokens = [...metadata.methodsNamed(name).map(({ token }) => token), ...metadata.memberRefsNamed(name)];
      const instantiations = metadata.methodSpecs.flatMap(({ method }, index) =>
        tokens.includes(method) ? tokenOf(Table.MethodSpec, index + 1) : [],
      );
      this.findUses(module, [...tokens, ...instantiations]);
    });
  }

  private call(
    caller: Method,
    token: Token,
    positions: number[],
    { name: opcode }: Instruction,
  ): ReturnType<Surroundings['call']> {
    const { module } = caller;
    const hasAddress = positions.length > 0;
    const named = opcode === 'calli' ? undefined : callee(module, token);
    const signature = named?.signature ?? module.metadata.callSignature(token);
    const isSupplier = !!named && this.queries.has(`callers ${named.name}`);
    const returnsRef = signature.returnType.kind === 'byref';
    if (!hasAddress && !isSupplier) return { mayWrite: false, givesAddress: false };

    const method = named && attempt(() => resolveMethod(this.parts.target.types, token, caller));
    const result =
      named?.name === '.ctor'
        ? caller.resolve(named.owner)
        : (method?.returnType ?? caller.resolve(signature.returnType));
    const isOthers =
      !!method && method.module !== module && !this.isFollowed(method.module) && !method.definition.isVirtual;
    const givesAddress = canCarry(result) && (hasAddress || !isOthers);
    if (!hasAddress) return { mayWrite: false, givesAddress };
    if (named && !method) this.unresolved.set(caller.definition, module);
    if (method && positions.join() === '0' && keepsReceiver(method)) return { mayWrite: false, givesAddress };

    const isDelegate = !named || method?.owner.base?.fullName === 'System.MulticastDelegate';
    const isVirtual = !!method?.definition.isVirtual && !method.owner.isValueType;
    if (isDelegate || isVirtual)
      this.giveAddressToAll(
        isDelegate ? undefined : named.name,
        signature.parameters.length,
        positions,
        signature.hasThis,
      );
    const isFollowed = !!method && method.definition.rva !== 0 && this.isFollowed(method.module) && !isVirtual;
    if (isFollowed) this.giveAddress(method.module, method.definition, positions);
    // Such as the indexer of a span, or `Unsafe.As`.
    const isConversion = returnsRef && !!method && isFramework(method.module);
    const isAtomic = /^System\.Threading\.(Interlocked|Volatile)$/.test(method?.owner.fullName ?? '');
    return { mayWrite: !isFollowed && !isConversion, givesAddress, isAtomic };
  }
}
