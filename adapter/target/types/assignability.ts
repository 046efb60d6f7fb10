import type { PrimitiveName } from '../../metadata/signatures';
import { isReferenceType, namedPart, type NamedType, type Type } from './type';
import type { Types } from './types';

/** The interfaces that a vector `T[]` has beside those of `System.Array`. */
const vectorInterfaces = ['IList', 'ICollection', 'IEnumerable', 'IReadOnlyList', 'IReadOnlyCollection'].map(
  (name) => `System.Collections.Generic.${name}\`1`,
);

const signedTwins: Partial<Record<PrimitiveName, PrimitiveName>> = {
  byte: 'sbyte',
  ushort: 'short',
  uint: 'int',
  ulong: 'long',
  nuint: 'nint',
};

/** Every interface that the type implements, those of its base types too. */
export function allInterfaces(type: NamedType): Set<NamedType> {
  const found = new Set<NamedType>();
  const visit = (owner: NamedType): void => {
    for (const listed of owner.interfaces) {
      if (listed.kind !== 'named' || found.has(listed)) continue;
      found.add(listed);
      visit(listed);
    }
  };
  type.lineage.forEach(visit);
  return found;
}

export function matchesWithVariance(types: Types, actual: NamedType, wanted: NamedType): boolean {
  if (actual.definition !== wanted.definition || actual.module !== wanted.module) return false;
  return actual.args.every((arg, index) => {
    const other = wanted.args[index];
    if (arg === other) return true;
    const variance = wanted.definition.genericParameters[index]?.variance;
    if (!other || variance === 'none') return false;
    return variance === 'out' ? sharesReference(types, arg, other) : sharesReference(types, other, arg);
  });
}

const sharesReference = (types: Types, actual: Type, wanted: Type): boolean =>
  actual === wanted || (isReferenceType(actual) && isInstanceOf(types, actual, wanted));

/** Arrays of integers of one size can be cast to each other, whether they are signed, unsigned or enums. */
function sharesElements(types: Types, actual: Type, wanted: Type): boolean {
  const stored = (type: Type): PrimitiveName | undefined => {
    const name = type.kind === 'named' && type.isValueType ? (type.enumBase ?? type).primitive : undefined;
    return name && (signedTwins[name] ?? name);
  };
  return sharesReference(types, actual, wanted) || (stored(actual) !== undefined && stored(actual) === stored(wanted));
}

/** Whether an object whose runtime type is `actual`, boxed if need be, is a `wanted`. */
export function isInstanceOf(types: Types, actual: Type, wanted: Type): boolean {
  if (actual === wanted) return true;
  if (actual.kind === 'array') {
    if (wanted.kind === 'array') {
      const sameShape = actual.rank === wanted.rank && actual.isVector === wanted.isVector;
      return sameShape && sharesElements(types, actual.element, wanted.element);
    }
    const [element] = wanted.kind === 'named' && vectorInterfaces.includes(wanted.fullName) ? wanted.args : [];
    if (element) return actual.isVector && sharesElements(types, actual.element, element);
    return isInstanceOf(types, types.core('System.Array'), wanted);
  }
  const named = namedPart(actual);
  if (!named || wanted.kind !== 'named') return false;
  if (wanted.primitive === 'object' || wanted.nullableOf === actual) return true;
  const candidates = wanted.definition.isInterface ? [named, ...allInterfaces(named)] : named.lineage;
  return candidates.some((candidate) => matchesWithVariance(types, candidate, wanted));
}
