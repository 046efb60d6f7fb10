import type { Type } from './type';

/** The types that it is made from. */
export function partsOf(type: Type): readonly Type[] {
  if (type.kind === 'named') return type.args;
  return type.kind === 'opaque' ? [] : [type.kind === 'array' ? type.element : type.target];
}

/** What the type parameter of this name stands for in `actual`, which is an instance of the open type `declared`. */
export function argumentFor(name: string, declared: Type, actual: Type | undefined): Type | undefined {
  if (declared.kind === 'opaque') return declared.name === name ? actual : undefined;
  const parts = actual ? partsOf(actual) : [];
  return partsOf(declared)
    .map((part, index) => argumentFor(name, part, parts[index]))
    .find(Boolean);
}

/** Whether it has the runtime's placeholder for any class, which is all that code shared among them may know. */
export const isShared = (type: Type): boolean =>
  (type.kind === 'named' && type.isCore && type.fullName === 'System.__Canon') || partsOf(type).some(isShared);
