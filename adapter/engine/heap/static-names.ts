// The runtime keeps statics in arrays, and does not say whose a slot is. So static fields are located, the user's first,
// until one lies there.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import { type Address, ObjectLayout } from '../../target/memory';
import type { Module } from '../../target/module';
import { isThreadStatic } from '../../target/statics';
import type { Target } from '../../target/target';
import { allInterfaces } from '../../target/types/assignability';
import { isFramework } from '../../target/types/definitions';
import { holdsReferences } from '../../target/types/fields';
import { argumentFor, partsOf } from '../../target/types/inference';
import { type Field, isReferenceType, type NamedType, namedPart, type Type } from '../../target/types/type';
import type { Report } from './census';

export interface StaticField {
  readonly field: Field;
  /** For a thread static. */
  readonly threadId?: number;
}

const mayHoldObjects = ({ definition: { isStatic, isLiteral, rva }, type }: Field): boolean =>
  isStatic && !isLiteral && rva === undefined && (type.kind === 'opaque' || holdsReferences(type));

export class StaticNames {
  /** By the address of the reference, or of a struct's data in its box. */
  private readonly located = new Map<number, StaticField>();
  private readonly unread: Module[];
  /** Those of generic types, whose instantiations the runtime does not list. */
  private readonly generic: Field[] = [];
  private readonly ofThreads: Field[] = [];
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
    for (let tried = 0; ;) {
      if (mayBeOfThread) for (const field of this.ofThreads.splice(0)) this.locateOnThreads(field);
      for (; tried < this.generic.length && !known(); tried++)
        this.tryInstantiations(this.generic[tried], object, mayBeOfThread);
      const module = known() ? undefined : this.unread.pop();
      if (!module) return known();
      this.report(1);
      attempt(() => this.read(module));
    }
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

  private tryInstantiations(open: Field | undefined, object: Address, mayBeOfThread: boolean): void {
    const { types, runtimeTypes, memory } = this.target;
    const actual = attempt(() => memory.typeAt(object));
    if (!open || !actual || isThreadStatic(open) !== mayBeOfThread) return;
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
    const isInstantiation = (type: Type): type is NamedType => namedPart(type)?.definition === owner.definition;
    const instantiated = this.heapTypes.filter(isInstantiation).map(({ args }) => args);
    // `Cache<Order>.Entries` need not mention `Order`. For the user's types, all that the heap knows of are tried.
    const others = isFramework(owner.module) ? [] : this.mentioned();
    const completed = implied.flatMap((args) => {
      if (args.every((arg) => arg !== undefined)) return [args];
      return others.map((other) => args.map((arg) => arg ?? other));
    });
    return [...instantiated, ...completed];
  }

  private mentioned(): Type[] {
    const within = (type: Type): Type[] => [type, ...partsOf(type).flatMap(within)];
    const isLikely = (type: Type): boolean => type.kind === 'named' && (!isFramework(type.module) || !!type.primitive);
    return [...new Set(this.heapTypes.flatMap(within))].filter(isLikely);
  }
}
