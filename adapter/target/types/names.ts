import type { TypeDef } from '../../metadata/definitions';
import type { NamedType, Type } from './type';

export const isTuple = (type: Type): type is NamedType & { isCore: true } =>
  type.kind === 'named' && type.isCore && type.fullName.startsWith('System.ValueTuple`');

export const isAnonymous = (type: Type): boolean =>
  type.kind === 'named' && type.definition.name.startsWith('<>f__AnonymousType');

/** A tuple of more than seven keeps the rest in its eighth type argument. */
export function tupleElements(tuple: NamedType): Type[] {
  const rest = tuple.args[7];
  return rest && isTuple(rest) ? [...tuple.args.slice(0, 7), ...tupleElements(rest)] : [...tuple.args];
}

/** Without its arity, and without the prefix that a `file` type is given. */
export const simpleName = (definition: TypeDef): string =>
  definition.name.replace(/`\d+$/, '').replace(/^<[^>]*>F[0-9A-F]{64}__/, '');

/** A short name has no namespaces, and a bare one no type arguments either. */
export type Spelling = 'full' | 'short' | 'bare';

export const isShortened = (spelling: Spelling = 'full'): boolean => spelling !== 'full';

export const argumentList = (args: readonly Type[], spelling?: Spelling): string =>
  args.length > 0 && spelling !== 'bare' ? `<${args.map((arg) => spelledName(arg, spelling)).join(', ')}>` : '';

/** For a name that is known only as text. It takes a type around a nested one for a namespace. */
export const withoutNamespaces = (name: string): string => name.replace(/(global::)?([\p{L}\p{N}_]+\.)+/gu, '');

/** A nested type has the arguments of the types around it first. */
export function qualifiedName(definition: TypeDef, args: readonly Type[], spelling?: Spelling): string {
  const { enclosing } = definition;
  const namespace = isShortened(spelling) ? '' : definition.namespace;
  const inherited = enclosing?.genericParameters.length ?? 0;
  const prefix = enclosing ? qualifiedName(enclosing, args.slice(0, inherited), spelling) : namespace;
  return `${prefix && `${prefix}.`}${simpleName(definition)}${argumentList(args.slice(inherited), spelling)}`;
}

function namedTypeName(type: NamedType, spelling: Spelling | undefined): string {
  const nameOf = (part: Type): string => spelledName(part, spelling);
  if (type.primitive && type.primitive !== 'typedref') return type.primitive;
  if (type.isCore && type.fullName === 'System.Decimal') return 'decimal';
  if (type.nullableOf) return `${nameOf(type.nullableOf)}?`;
  if (isAnonymous(type)) return '<anonymous type>';
  if (isTuple(type) && type.args.length > 1) return `(${tupleElements(type).map(nameOf).join(', ')})`;
  return qualifiedName(type.definition, type.args, spelling);
}

export function spelledName(type: Type, spelling: Spelling | undefined): string {
  switch (type.kind) {
    case 'named':
      return namedTypeName(type, spelling);
    case 'array': {
      // C# lists the ranks from the outermost array inwards.
      let ranks = '';
      let element: Type = type;
      for (; element.kind === 'array'; element = element.element) ranks += `[${','.repeat(element.rank - 1)}]`;
      return spelledName(element, spelling) + ranks;
    }
    case 'pointer':
      return `${spelledName(type.target, spelling)}*`;
    case 'byref':
      return `ref ${spelledName(type.target, spelling)}`;
    case 'opaque':
      return isShortened(spelling) ? withoutNamespaces(type.name) : type.name;
  }
}

/** As C# spells it. */
export const typeName = (type: Type): string => spelledName(type, 'full');
