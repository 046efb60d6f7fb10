// Members as reflection lists them, worked out from metadata. The object that the interpreter makes for one is a
// stand-in with no data, so whatever is asked of it either has an intrinsic or is declined.
import { attempt } from '../../errors/failure';
import { needsRuntime } from '../../errors/interpreter';
import type { FieldDef, MethodDef, PropertyDef } from '../../metadata/definitions';
import type { Address } from '../../target/memory';
import { type Field, isComplete, Method, type NamedType, type Type } from '../../target/types/type';
import type { Block } from '../blocks';
import { fieldBehind, methodBehind, propertyBehind } from '../reflection-objects';
import type { Machine } from './machine';

interface Declaration {
  readonly owner: NamedType;
  readonly name: string;
  readonly type: Type;
  readonly access: number;
  readonly isStatic: boolean;
}

export type DataMember = Declaration &
  ({ kind: 'field'; field: Field } | { kind: 'property'; definition: PropertyDef; getter: Method | undefined });

/** The `type` of a method is what it returns. */
export type ReflectedMember = DataMember | (Declaration & { kind: 'method'; method: Method });

const Binding = { declaredOnly: 2, instance: 4, static: 8, public: 16, nonPublic: 32 } as const;
const knownBindings = Object.values(Binding).reduce<number>((all, flag) => all | flag, 0);
const Access = { mask: 7, private: 1, public: 6 } as const;

/** The runtime lists the instance fields, then the static ones, then the constants. */
function declaredFields(owner: NamedType): DataMember[] {
  const rank = ({ definition }: Field): number => Number(definition.isStatic) + Number(definition.isLiteral);
  return owner.fields
    .toSorted((left, right) => rank(left) - rank(right))
    .map((field) => {
      const { name, type, definition } = field;
      return {
        kind: 'field',
        field,
        owner,
        name,
        type,
        access: definition.flags & Access.mask,
        isStatic: definition.isStatic,
      };
    });
}

function declaredProperties(owner: NamedType): DataMember[] {
  return owner.definition.properties.map((definition) => {
    const { name, getter, setter, signature } = definition;
    const accessors = [getter, setter].filter((accessor) => accessor !== undefined);
    return {
      kind: 'property',
      definition,
      getter: getter && new Method(owner, getter),
      owner,
      name,
      type: owner.resolver.resolve(signature.returnType, owner),
      access: Math.max(...accessors.map(({ flags }) => flags & Access.mask)),
      isStatic: accessors.some(({ isStatic }) => isStatic),
    };
  });
}

function searchedTypes(type: NamedType, binding: number): NamedType[] {
  if ((binding & ~knownBindings) !== 0) throw needsRuntime('reflection with these binding flags');
  return binding & Binding.declaredOnly ? [type] : type.lineage;
}

const isListed = ({ owner, access, isStatic }: Declaration, type: NamedType): boolean =>
  owner === type || (access !== Access.private && !isStatic);

const isAskedFor = ({ access, isStatic }: Declaration, binding: number): boolean =>
  (binding & (access === Access.public ? Binding.public : Binding.nonPublic)) !== 0 &&
  (binding & (isStatic ? Binding.static : Binding.instance)) !== 0;

/** Those that `Type.GetFields` or `Type.GetProperties` gives for these `BindingFlags`. */
export function reflectedMembers(type: NamedType, kind: DataMember['kind'], binding: number): DataMember[] {
  const listed: DataMember[] = [];
  for (const owner of searchedTypes(type, binding)) {
    for (const member of kind === 'field' ? declaredFields(owner) : declaredProperties(owner)) {
      if (!isListed(member, type)) continue;
      const nearer = kind === 'property' ? listed.find(({ name }) => name === member.name) : undefined;
      if (!nearer) listed.push(member);
      else if (!isPlain(member) || !isPlain(nearer) || nearer.type !== member.type) {
        throw needsRuntime(`reflection over the properties named ${member.name}`);
      }
    }
  }
  return listed.filter((member) => isAskedFor(member, binding));
}

/** Those of a name, the nearest first, and also those that a nearer one overrides or hides. */
export function reflectedMethods(type: NamedType, name: string, binding: number): Method[] {
  return searchedTypes(type, binding)
    .flatMap((owner) =>
      owner.definition.methods.filter((each) => each.name === name).map((each) => new Method(owner, each)),
    )
    .filter((method) => isListed(reflectedMethod(method), type) && isAskedFor(reflectedMethod(method), binding));
}

/** Whether it is no indexer. */
export const isPlain = (member: DataMember): boolean =>
  member.kind === 'field' || member.definition.signature.parameters.length === 0;

export function reflectedMethod(method: Method): ReflectedMember {
  const { owner, definition, returnType: type } = method;
  const { name, flags, isStatic } = definition;
  return { kind: 'method', method, owner, name, type, access: flags & Access.mask, isStatic };
}

export const definitionOf = (member: ReflectedMember): FieldDef | MethodDef | PropertyDef =>
  member.kind === 'property'
    ? member.definition
    : member.kind === 'field'
      ? member.field.definition
      : member.method.definition;

type StandIn = ReflectedMember & { readonly reflectedType: NamedType };

/** A later invocation may find one in what an earlier one wrote. */
const standIns = new WeakMap<Block, StandIn>();

const standInClasses = { field: 'RtFieldInfo', property: 'RuntimePropertyInfo', method: 'RuntimeMethodInfo' };

export class ReflectedMembers {
  /** Whether this invocation has obtained a stand-in. */
  isInUse = false;

  constructor(private readonly machine: Machine) {}

  /** `reflectedType` is the type that was asked: each has objects of its own for the members that it inherits. */
  objectFor(member: ReflectedMember, reflectedType: NamedType): Address {
    const { overlay, types } = this.machine;
    const { token } = definitionOf(member);
    const type = types.core(`System.Reflection.${standInClasses[member.kind]}`);
    const name = `member ${reflectedType.id} ${member.owner.id} ${token}`;
    const object = overlay.blocks.once(name, () => overlay.blocks.addShared(Buffer.alloc(0), type));
    standIns.set(overlay.blocks.at(object), { ...member, reflectedType });
    this.isInUse = true;
    return object;
  }

  standInAt(object: Address): StandIn | undefined {
    const block = this.machine.overlay.blocks.find(object);
    return block && standIns.get(block);
  }

  /** What a stand-in or an object of the program's is for, where that can be told. */
  at(object: Address): ReflectedMember | undefined {
    const { overlay } = this.machine;
    if (object === 0 || overlay.owns(object)) return this.standInAt(object);
    return overlay.blocks.once(`member at ${object}`, () => attempt(() => this.inProgram(object)));
  }

  /** For two references with different addresses: whether one stands in for the very object that the other is. */
  areOne(left: Address, right: Address): boolean {
    const [own, other] = this.standInAt(left) ? [left, right] : [right, left];
    const standIn = this.standInAt(own);
    const { overlay, objects, typeObjects } = this.machine;
    if (!standIn || other === 0 || overlay.owns(other)) return false;
    const member = this.at(other);
    if (!member && objects.typeOf(other) === objects.typeOf(own)) throw needsRuntime('comparing members');
    if (member?.owner !== standIn.owner || definitionOf(member) !== definitionOf(standIn)) return false;
    if (member.kind === 'method' && member.method.methodArgs.some(isComplete)) return false;
    const cache = objects.field(other, 'm_reflectedTypeCache');
    return typeObjects.typeOf(objects.field(cache, 'm_runtimeType')) === standIn.reflectedType;
  }

  private inProgram(object: Address): ReflectedMember | undefined {
    const { overlay, objects, target } = this.machine;
    const value = overlay.reference(objects.typeOf(object), object);
    const method = methodBehind(target, value);
    if (method) return reflectedMethod(method);
    const found = fieldBehind(target, value) ?? propertyBehind(target, value);
    const declared = found ? [...declaredFields(found.owner), ...declaredProperties(found.owner)] : [];
    return declared.find((member) => definitionOf(member) === found?.definition);
  }
}
