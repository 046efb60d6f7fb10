// The runtime keeps statics in arrays, and does not say whose a slot is. So static fields are located, the user's first,
// until one lies there.
import { attempt } from '../../errors/failure';
import type { TypeDef } from '../../metadata/definitions';
import { lazy } from '../../metadata/memo';
import type { Frame } from '../../target/frame';
import { type Address, ObjectLayout } from '../../target/memory';
import type { Module } from '../../target/module';
import { isThreadStatic } from '../../target/statics';
import type { Target } from '../../target/target';
import { allInterfaces } from '../../target/types/assignability';
import { isFramework } from '../../target/types/definitions';
import { holdsReferences } from '../../target/types/fields';
import { argumentFor, partsOf } from '../../target/types/inference';
import { type Field, isReferenceType, namedPart, type Type } from '../../target/types/type';
import type { Report } from './census';

export interface StaticField {
  readonly field: Field;
  /** For a thread static. */
  readonly threadId?: number;
}

const mayHoldObjects = ({ definition: { isStatic, isLiteral, rva }, type }: Field): boolean =>
  isStatic && !isLiteral && rva === undefined && (type.kind === 'opaque' || holdsReferences(type));

function instantiationsAmong(types: readonly Type[]): Map<TypeDef, (readonly Type[])[]> {
  const found = new Map<TypeDef, (readonly Type[])[]>();
  for (const type of types) {
    if (type.kind !== 'named' || type.args.length === 0) continue;
    const known = found.get(type.definition) ?? [];
    found.set(type.definition, known);
    known.push(type.args);
  }
  return found;
}

function likelyArguments(types: readonly Type[]): Type[] {
  const within = (type: Type): Type[] => [type, ...partsOf(type).flatMap(within)];
  const isLikely = (type: Type): boolean =>
    type.kind === 'named' && type.args.length === 0 && (!isFramework(type.module) || !!type.primitive);
  return [...new Set(types.flatMap(within))].filter(isLikely);
}

export class StaticNames {
  /** By the address of the reference, or of a struct's data in its box. */
  private readonly located = new Map<number, StaticField>();
  private readonly unread: Module[];
  /** Those of generic types, whose instantiations the runtime does not list. */
  private readonly generic: Field[] = [];
  private readonly ofThreads: Field[] = [];
  private readonly instantiations = lazy(() => instantiationsAmong(this.heapTypes));
  private readonly mentioned = lazy(() => likelyArguments(this.heapTypes));
  private knownFrames: Frame[] | undefined;

  /** `heapTypes` are those that have objects. */
  constructor(
    private readonly target: Target,
    private readonly heapTypes: readonly Type[],
    private readonly report: Report,
  ) {
    const modules = [...target.modules];
    this.unread = [...modules.filter(isFramework).reverse(), ...modules.filter((module) => !isFramework(module))];
  }

  /** `object` is what the slot refers to. Thread statics are many, and are sought only where a slot may be one. */
  find(slot: Address, object: Address, mayBeOfThread: boolean): StaticField | undefined {
    const known = (): StaticField | undefined =>
      this.located.get(slot) ?? this.located.get(object + ObjectLayout.boxedValue);
    for (;;) {
      if (mayBeOfThread) for (const field of this.ofThreads.splice(0)) this.locateOnThreads(field);
      const module = known() ? undefined : this.unread.pop();
      if (!module) break;
      this.report(1);
      attempt(() => this.read(module));
    }
    for (const field of this.generic) {
      if (known()) break;
      this.report(1);
      this.tryInstantiations(field, object, mayBeOfThread);
    }
    return known();
  }

  private read(module: Module): void {
    for (const definition of module.metadata.typeDefs()) {
      if (!definition.fields.some(({ isStatic, isLiteral }) => isStatic && !isLiteral)) continue;
      const type = this.target.types.named(module, definition);
      if (type.args.length === 0 && this.target.runtimeTypes.idOf(type) === undefined) continue;
      for (const field of type.fields.filter((each) => attempt(() => mayHoldObjects(each)))) {
        if (type.args.length > 0) this.generic.push(field);
        else if (isThreadStatic(field)) this.ofThreads.push(field);
        else this.locate(field, undefined);
      }
    }
  }

  private locate(field: Field, frame: Frame | undefined): void {
    const location = attempt(() => this.target.statics.storage(field, frame));
    if (location && 'address' in location) this.located.set(location.address, { field, threadId: frame?.threadId });
  }

  private locateOnThreads(field: Field): void {
    this.knownFrames ??= [...this.target.threads.values()].flatMap(
      (thread) => attempt(() => thread.findFrame(() => true)) ?? [],
    );
    for (const frame of this.knownFrames) this.locate(field, frame);
  }

  private tryInstantiations(open: Field, object: Address, mayBeOfThread: boolean): void {
    const { types, runtimeTypes, memory } = this.target;
    const actual = attempt(() => memory.typeAt(object));
    if (!actual || isThreadStatic(open) !== mayBeOfThread) return;
    for (const args of this.guessArguments(open, actual)) {
      const owner = types.named(open.owner.module, open.owner.definition, args);
      const field = owner.fields.find(({ definition }) => definition === open.definition);
      if (!field || runtimeTypes.idOf(owner) === undefined) continue;
      if (mayBeOfThread) this.locateOnThreads(field);
      else this.locate(field, undefined);
    }
  }

  /** A guess does no harm, as the address tells whether it was right. */
  private guessArguments({ owner, type: declared }: Field, actual: Type): (readonly Type[])[] {
    const named = namedPart(actual);
    const supertypes: Type[] = named ? [...named.lineage, ...allInterfaces(named)] : [actual];
    const isAlike = (each: Type): boolean =>
      declared.kind === 'opaque' ||
      (each.kind === declared.kind && namedPart(each)?.definition === namedPart(declared)?.definition);
    const alike = supertypes.filter(isAlike);
    if (alike.length === 0 && !(declared.kind === 'named' && isReferenceType(declared) && !named)) return [];
    const implied = alike.map((each) =>
      owner.definition.genericParameters.map(({ name }) => argumentFor(name, declared, each)),
    );
    const instantiated = this.instantiations().get(owner.definition) ?? [];
    // `Cache<Order>.Entries` need not mention `Order`. For the user's types, all that the heap knows of are tried.
    const others = isFramework(owner.module) ? [] : this.mentioned();
    const completed = implied.flatMap((args) => {
      if (args.every((arg) => arg !== undefined)) return [args];
      return others.map((other) => args.map((arg) => arg ?? other));
    });
    return [...instantiated, ...completed];
  }
}
