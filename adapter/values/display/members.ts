// The fields and properties of a type as its source has them.
import { attempt } from '../../errors/failure';
import type { MethodDef, PropertyDef } from '../../metadata/definitions';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { sourceFieldName } from '../../target/generated-names';
import { simpleName } from '../../target/types/names';
import { type Field, Method, type NamedType, type Type } from '../../target/types/type';
import { type Advice, memberAdvice } from './attributes';

export interface Member {
  /** Unique among the members of a type: one that is hidden by another says whose it is. */
  readonly label: string;
  /** Its name in an expression. */
  readonly name: string;
  readonly owner: NamedType;
  /** An automatic property is read as the field that stores it. */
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
  return owner.fields.find((field) => field.name === `<${name}>${suffix}` || field.name === inFSharp);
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
    browsing: browsingOf(owner, definition.token),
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

function listMembers(type: NamedType): Member[] {
  const members: Member[] = [];
  const nearest = new Map<string, Member>();
  for (const member of type.lineage.flatMap(declaredMembers)) {
    const nearer = nearest.get(member.label);
    nearest.set(member.label, member);
    if (!nearer) members.push(member);
    else if (!overridesBase(nearer) || !member.property) {
      const label = `${member.label} (${simpleName(member.owner.definition)})`;
      members.push({ ...member, label, through: member.through ?? member.owner });
    }
  }
  return [...members.filter(({ isPublic }) => isPublic), ...members.filter(({ isPublic }) => !isPublic)];
}

const knownMembers = new WeakMap<NamedType, readonly Member[]>();

/** Its own and those that it inherits, the public ones first. */
export function membersOf(type: NamedType): readonly Member[] {
  let members = knownMembers.get(type);
  if (!members) knownMembers.set(type, (members = listMembers(type)));
  return members;
}
