import { type Field, isReferenceType, type NamedType, type Type } from './type';

const inlineArrayAttribute = 'System.Runtime.CompilerServices.InlineArrayAttribute';

export const instanceFields = (type: NamedType): Field[] => type.fields.filter((field) => !field.definition.isStatic);

/** For an `[InlineArray]` struct, how many times its one field repeats. */
export function inlineLength(type: NamedType): number | undefined {
  const [length] = type.module.metadata.attribute(type.definition.token, inlineArrayAttribute)?.arguments ?? [];
  return typeof length === 'number' ? length : undefined;
}

/** A struct with fields of its own, as opposed to a primitive or an enum. */
export const isComposite = (type: Type): type is NamedType & { isValueType: true } =>
  type.kind === 'named' && type.isValueType && !type.isEnum && (!type.primitive || type.primitive === 'typedref');

/** Whether a variable of this type has anything in it that the collector follows. */
export function holdsReferences(type: Type): boolean {
  if (isComposite(type)) return instanceFields(type).some((field) => holdsReferences(field.type));
  return isReferenceType(type) || type.kind === 'byref';
}

/** A `ref struct`, which lives only on a stack. */
export const isRefLike = (type: Type): boolean =>
  type.kind === 'named' && type.hasAttribute('System.Runtime.CompilerServices.IsByRefLikeAttribute');
