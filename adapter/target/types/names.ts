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

export const argumentList = (args: readonly Type[]): string =>
  args.length > 0 ? `<${args.map((arg) => typeName(arg)).join(', ')}>` : '';

/** A nested type has the arguments of the types around it first. */
export function qualifiedName(definition: TypeDef, args: readonly Type[]): string {
  const { enclosing, namespace } = definition;
  const inherited = enclosing?.genericParameters.length ?? 0;
  const prefix = enclosing ? qualifiedName(enclosing, args.slice(0, inherited)) : namespace;
  return `${prefix && `${prefix}.`}${simpleName(definition)}${argumentList(args.slice(inherited))}`;
}

function namedTypeName(type: NamedType): string {
  if (type.primitive && type.primitive !== 'typedref') return type.primitive;
  if (type.isCore && type.fullName === 'System.Decimal') return 'decimal';
  if (type.nullableOf) return `${typeName(type.nullableOf)}?`;
  if (isAnonymous(type)) return '<anonymous type>';
  if (isTuple(type) && type.args.length > 1) return `(${tupleElements(type).map(typeName).join(', ')})`;
  return qualifiedName(type.definition, type.args);
}

/** As C# spells it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'named':
      return namedTypeName(type);
    case 'array': {
      // C# lists the ranks from the outermost array inwards.
      let ranks = '';
      let element: Type = type;
      for (; element.kind === 'array'; element = element.element) ranks += `[${','.repeat(element.rank - 1)}]`;
      return typeName(element) + ranks;
    }
    case 'pointer':
      return `${typeName(type.target)}*`;
    case 'byref':
      return `ref ${typeName(type.target)}`;
    case 'opaque':
      return type.name;
  }
}
