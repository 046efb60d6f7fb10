// The types and members that the program's objects of reflection stand for. Each gives nothing for any other object.
import type { PropertyDef } from '../metadata/definitions';
import type { Target } from '../target/target';
import { fieldWithHandle, methodWithHandle, typeWithHandle } from '../target/types/handles';
import { type Field, type Method, namedPart, type NamedType, type Type } from '../target/types/type';
import type { Value } from './value';

function isOneOf(object: Value, ...classes: string[]): boolean {
  const type = object.isNull ? undefined : namedPart(object.actual.type);
  return type !== undefined && type.isCore && classes.includes(type.definition.name);
}

export const typeBehind = (target: Target, object: Value): Type | undefined =>
  isOneOf(object, 'RuntimeType') ? typeWithHandle(target, object.field('m_handle').number()) : undefined;

function ownerBehind(target: Target, object: Value, ...classes: string[]): NamedType | undefined {
  const type = isOneOf(object, ...classes) ? typeBehind(target, object.field('m_declaringType')) : undefined;
  return type && namedPart(type);
}

export function methodBehind(target: Target, object: Value): Method | undefined {
  const owner = ownerBehind(target, object, 'RuntimeMethodInfo', 'RuntimeConstructorInfo');
  const method = owner && methodWithHandle(target, object.field('m_handle').number(), owner);
  return method && method.definition.flags === object.field('m_methodAttributes').number() ? method : undefined;
}

export function fieldBehind(target: Target, object: Value): Field | undefined {
  const owner = ownerBehind(target, object, 'RtFieldInfo', 'MdFieldInfo');
  // The runtime has no handle for a constant.
  const token = owner && object.findField('m_tkField')?.number();
  if (token !== undefined) return owner?.fields.find(({ definition }) => definition.token === token);
  return owner && fieldWithHandle(target, object.field('m_fieldHandle').number(), owner);
}

export function propertyBehind(
  target: Target,
  object: Value,
): { owner: NamedType; definition: PropertyDef } | undefined {
  const owner = ownerBehind(target, object, 'RuntimePropertyInfo');
  const definition = owner?.definition.properties.find(({ token }) => token === object.field('m_token').number());
  return owner && definition && { owner, definition };
}
