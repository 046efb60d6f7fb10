/** Finds a member by name: in the static type as C# does, and failing that in the object's runtime type. */
import { RuntimeLookupFailure } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import type { PropertyDef } from '../../metadata/definitions';
import { seesInternals } from '../../target/friends';
import { allInterfaces } from '../../target/types/assignability';
import { isTuple, tupleElements } from '../../target/types/names';
import { type Field, isReferenceType, Method, namedPart, type NamedType, type Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import { decimalConstant } from '../../values/static-value';
import { derived } from './derivation';
import { readProperty } from './getters';
import { readReceiver, type Receiver, withoutRef } from './methods';
import { elementNamesOf, known, lazily, type Operand, type Site } from './operand';
import { enclosingTypes } from './type-lookup';
import { TUPLE_FIELDS } from './type-syntax';

const Access = { mask: 7, privateProtected: 2, internal: 3, protected: 4, protectedInternal: 5, public: 6 } as const;

/** The types in which a member of this one may be declared, nearest first. */
export function declaringTypes({ target: { types } }: Scope, type: Type): NamedType[] {
  const named = type.kind === 'array' ? types.core('System.Array') : namedPart(type);
  if (named && !named.definition.isInterface) return named.lineage;
  return [...(named ? [named, ...allInterfaces(named)] : []), types.primitive('object')];
}

/** Whether the frame's own code could use the member. One that it could not is a last resort. */
export function isAccessible(scope: Scope, owner: NamedType, flags: number): boolean {
  const access = flags & Access.mask;
  if (access === Access.public) return true;
  const isInside = (types: NamedType[]) => types.some(({ definition }) => definition === owner.definition);
  const around = enclosingTypes(scope);
  const isFriend = seesInternals(scope.position.method.module, owner.module);
  const isHeir = isInside(around.flatMap((type) => type.lineage));
  return (
    isInside(around) ||
    (isFriend && (access === Access.internal || access === Access.protectedInternal)) ||
    (isHeir && (access === Access.protected || access === Access.protectedInternal)) ||
    (isFriend && isHeir && access === Access.privateProtected)
  );
}

/** A field, a constant, a property or a primary constructor's parameter. */
export function dataMember(site: Site, type: Type, name: string, receiver: Receiver | undefined): Operand | undefined {
  const members = declaringTypes(site.scope, type).flatMap((owner) => [
    ...getters(owner, (property) => property.name === name && property.signature.parameters.length === 0).map(
      ({ getter, property }) => ({
        owner,
        flags: getter.definition.flags,
        bind: () => readProperty(site, getter, receiver, property.token),
      }),
    ),
    ...owner.fields
      .filter((field) => field.name === name || field.name === `<${name}>P`)
      .map((field) => ({ owner, flags: field.definition.flags, bind: () => readField(site, field, receiver) })),
  ]);
  return (members.find(({ owner, flags }) => isAccessible(site.scope, owner, flags)) ?? members[0])?.bind();
}

export function getters(
  owner: NamedType,
  isWanted: (property: PropertyDef) => boolean,
): { getter: Method; property: PropertyDef }[] {
  return owner.definition.properties
    .filter(isWanted)
    .flatMap((property) => (property.getter ? [{ getter: new Method(owner, property.getter), property }] : []));
}

function readField(site: Site, field: Field, receiver: Operand | undefined): Operand {
  const { isStatic, isLiteral, isReadOnly } = field.definition;
  const isConstant = isLiteral || (isStatic && isReadOnly && decimalConstant(field) !== undefined);
  const read = () => {
    const value = isStatic ? site.scope.readStatic(field) : readReceiver(site, receiver).fieldOf(field);
    return value.type.kind === 'byref' ? value.dereference() : value;
  };
  const operand = lazily(site.text, withoutRef(field.type), read, isConstant);
  return { ...operand, origin: { kind: 'field', field }, derivation: { kind: 'field', field, receiver } };
}

/** By its given name, or as `Item8` and beyond, which are fields of `Rest`. */
export function tupleElement(site: Site, tuple: Operand, name: string): Operand | undefined {
  if (!isTuple(tuple.type)) return undefined;
  const position = /^Item([1-9]\d*)$/.exec(name)?.[1];
  const index = position ? Number(position) - 1 : (peek(() => elementNamesOf(tuple))?.indexOf(name) ?? -1);
  const type = tupleElements(tuple.type)[index];
  if (!type) return undefined;
  const field = index < TUPLE_FIELDS ? namedPart(tuple.type)?.findField(`Item${index + 1}`) : undefined;
  const element = lazily(site.text, type, () => {
    let holder = tuple.read();
    for (let skipped = TUPLE_FIELDS; skipped <= index; skipped += TUPLE_FIELDS) holder = holder.field('Rest');
    return holder.field(`Item${(index % TUPLE_FIELDS) + 1}`);
  });
  return derived(element, field && { kind: 'field', field, receiver: tuple });
}

/** What `find` finds in the receiver's static type, or else in its runtime type. */
export function inEitherType<T>(
  site: Site,
  receiver: Receiver,
  find: (receiver: Receiver) => T | undefined,
  missing: (type: Type) => Failure,
): T {
  const found = find(receiver);
  if (found) return found;
  const { type } = receiver;
  const isExact = !isReferenceType(type) || (type.kind === 'named' && type.definition.isSealed);
  if (isExact || receiver.isBase) throw missing(type);
  return peek(() => {
    const { actual } = readReceiver(site, receiver);
    const member = find(known(receiver.text, actual));
    if (!member) throw missing(actual.type);
    return member;
  });
}

/** Reads while binding, which is before it is known whether the expression will get that far. */
export function peek<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Failure ? new RuntimeLookupFailure(error) : error;
  }
}
