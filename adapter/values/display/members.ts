// The fields and properties of a type as its source has them.
import { attempt } from '../../errors/failure';
import type { MethodDef, PropertyDef } from '../../metadata/definitions';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { sourceFieldName } from '../../target/generated-names';
import { allInterfaces } from '../../target/types/assignability';
import { resolveVirtual } from '../../target/types/dispatch';
import { simpleName } from '../../target/types/names';
import { Field, Method, type NamedType, type Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import { type Advice, memberAdvice } from './attributes';

export interface Member {
  /** Unique among the members of a type: one that is hidden by another says whose it is. */
  readonly label: string;
  /** Its name in an expression. */
  readonly name: string;
  readonly owner: NamedType;
  /** An automatic property is read as the field that stores it, unless it is overridden. */
  readonly storage: Field | { readonly definition: PropertyDef; readonly getter: Method };
  readonly property?: PropertyDef;
  readonly isPublic: boolean;
  readonly isStatic: boolean;
  /** Its `DebuggerBrowsable`, if it has one. */
  readonly browsing?: 'collapsed' | 'never' | 'rootHidden';
  readonly display?: Advice;
  /** What the receiver must be cast to, where the name alone means another member or none. */
  readonly through?: Type;
}

const generatedAttribute = 'System.Runtime.CompilerServices.CompilerGeneratedAttribute';
const browsableAttribute = 'System.Diagnostics.DebuggerBrowsableAttribute';
const browsableStates = new Map<unknown, Member['browsing']>([
  [0, 'never'],
  [2, 'collapsed'],
  [3, 'rootHidden'],
]);

function browsingOf({ module }: NamedType, token: Token): Member['browsing'] {
  return browsableStates.get(attempt(() => module.metadata.attribute(token, browsableAttribute)?.arguments[0]));
}

const isGenerated = ({ module }: NamedType, token: Token): boolean =>
  module.metadata.attribute(token, generatedAttribute) !== undefined;

/** The interface whose property this getter implements explicitly. */
function implementedInterface(owner: NamedType, getter: MethodDef): Type | undefined {
  const declaration = owner.definition.overrides.find(({ body }) => body === getter.token)?.declaration;
  if (declaration === undefined) return undefined;
  const { metadata } = owner.module;
  const isOwn = tableOf(declaration) === Table.MethodDef;
  const parent = isOwn ? metadata.method(declaration).owner.token : metadata.memberRef(declaration).parent;
  return owner.resolver.resolve(parent, owner);
}

function backingField(owner: NamedType, { name }: PropertyDef, getter: MethodDef): Field | undefined {
  // A getter that the user wrote, with the `field` keyword, may do more than return it.
  const suffix = isGenerated(owner, getter.token) ? 'k__BackingField' : 'i__Field';
  const inFSharp = `${name}@`;
  const stored = owner.fields.find((field) => field.name === `<${name}>${suffix}` || field.name === inFSharp);
  // So may one that a weaver has rewritten after the build. The compiler's own is `ldarg.0 ldfld ret`.
  const length = stored && attempt(() => new Method(owner, getter).body?.il.length);
  return length === (getter.isStatic ? 6 : 7) ? stored : undefined;
}

function propertyMember(owner: NamedType, definition: PropertyDef, getter: MethodDef): Member {
  const name = definition.name.slice(definition.name.lastIndexOf('.') + 1);
  const isRecordContract = name === 'EqualityContract' && isGenerated(owner, getter.token);
  return {
    // An explicit implementation keeps its interface's name, but not the namespaces.
    label:
      name === definition.name
        ? name
        : `${definition.name.slice(0, -name.length - 1).replace(/\w+(\.|::)/g, '')}.${name}`,
    property: definition,
    name,
    owner,
    storage: backingField(owner, definition, getter) ?? { definition, getter: new Method(owner, getter) },
    isPublic: getter.isPublic && !isRecordContract,
    isStatic: getter.isStatic,
    browsing: isRecordContract ? 'never' : browsingOf(owner, definition.token),
    display: memberAdvice(owner, definition.token),
    through: name === definition.name ? undefined : implementedInterface(owner, getter),
  };
}

function fieldMember(field: Field): Member {
  const { owner, definition } = field;
  // An iterator or an async method keeps its locals in fields.
  const local = /^<(.+)>5__\d+$/.exec(field.name)?.[1];
  const name = sourceFieldName(field.name);
  // The compiler hides the fields that it makes for parameters and events, but the user wrote their names.
  const browsing = isGenerated(owner, definition.token) ? undefined : browsingOf(owner, definition.token);
  const isMadeUp = /[<$]/.test(local ?? name) || field.name.endsWith('k__BackingField');
  return {
    label: isMadeUp ? field.name : (local ?? name),
    name: isMadeUp ? field.name : name,
    owner,
    storage: field,
    isPublic: definition.isPublic,
    isStatic: definition.isStatic,
    browsing: isMadeUp ? 'never' : browsing,
    display: memberAdvice(owner, definition.token),
  };
}

function overridesBase(member: Member): boolean {
  const getter = member.property?.getter;
  if (!getter?.isVirtual) return false;
  // An override with a narrower type takes a new slot, and names the getter that it replaces.
  return !getter.isNewSlot || member.owner.definition.overrides.some(({ body }) => body === getter.token);
}

function declaredMembers(owner: NamedType): Member[] {
  const properties = owner.definition.properties.flatMap((definition) => {
    const { getter } = definition;
    return getter?.signature.parameters.length === 0 ? [propertyMember(owner, definition, getter)] : [];
  });
  const stored = owner.fields.map((field) => properties.find(({ storage }) => storage === field) ?? fieldMember(field));
  return [...stored, ...properties.filter(({ storage }) => 'getter' in storage)];
}

/** The getter that runs for an object of this type. Nothing where that cannot be told. */
function getterIn(type: NamedType, { owner, property }: Member, types: Types): MethodDef | undefined {
  const getter = property?.getter;
  return getter && attempt(() => resolveVirtual(types, new Method(owner, getter), type).definition);
}

/** Emitted code often overrides a getter without declaring a property for it. */
function dispatched(type: NamedType, member: Member, types: Types): Member {
  const { owner, property, storage } = member;
  if (!property?.getter || !(storage instanceof Field) || getterIn(type, member, types) === property.getter)
    return member;
  return { ...member, storage: { definition: property, getter: new Method(owner, property.getter) } };
}

function interfaceMembers(face: NamedType): Member[] {
  // The visibilities of a public type, at the top and nested.
  const isPublic = [1, 2].includes(face.definition.flags & 7);
  return declaredMembers(face)
    .filter(({ property, isStatic }) => property?.getter?.isVirtual && !isStatic)
    .filter(({ through }) => !through)
    .map((member) => ({ ...member, isPublic: isPublic && member.isPublic, through: face }));
}

/**
 * A proxy stands for the class and the interfaces that someone wrote, so their declarations give its properties their
 * order and attributes. What it has beyond those comes last.
 */
function emittedMembers(type: NamedType, written: readonly Member[], types: Types): Member[] {
  const emitted = type.lineage.filter(({ module }) => module.isEmitted);
  if (emitted.length === 0) return [];
  const base = emitted.at(-1)?.base;
  const inherited = base && allInterfaces(base);
  const added = [...allInterfaces(type)].filter((face) => !inherited?.has(face));
  const listed = new Set(written.map((member) => getterIn(type, member, types)));
  return [...added.flatMap(interfaceMembers), ...emitted.flatMap(declaredMembers)].filter((member) => {
    const getter = getterIn(type, member, types);
    return !getter || (!listed.has(getter) && listed.add(getter));
  });
}

function listMembers(type: NamedType, types: Types): Member[] {
  const members: Member[] = [];
  const nearest = new Map<string, Member>();
  const add = (member: Member, mayBeOverridden: boolean): void => {
    const nearer = nearest.get(member.label);
    nearest.set(member.label, member);
    if (!nearer) members.push(member);
    else if (!mayBeOverridden || !overridesBase(nearer) || !member.property) {
      const label = `${member.label} (${simpleName(member.owner.definition)})`;
      members.push({ ...member, label, through: member.through ?? member.owner });
    }
  };
  const written = type.lineage.filter(({ module }) => !module.isEmitted).flatMap(declaredMembers);
  for (const member of written) add(dispatched(type, member, types), true);
  for (const member of emittedMembers(type, written, types)) add(member, false);
  return [...members.filter(({ isPublic }) => isPublic), ...members.filter(({ isPublic }) => !isPublic)];
}

const knownMembers = new WeakMap<NamedType, readonly Member[]>();

/** Its own and those that it inherits, the public ones first. */
export function membersOf(type: NamedType, types: Types): readonly Member[] {
  let members = knownMembers.get(type);
  if (!members) knownMembers.set(type, (members = listMembers(type, types)));
  return members;
}
