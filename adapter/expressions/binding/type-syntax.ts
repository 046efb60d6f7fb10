import { unknownType } from '../../errors/expressions';
import type { Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { TupleNames } from '../../values/tuple-names';
import type { Syntax, TypeSyntax } from '../syntax/tree';
import { lifted, typeOfKind } from './simple-values';
import { namespacesNamed, nestedType, qualifiedBy, typeIn, typeNamed, within } from './type-lookup';

/** A longer tuple keeps the rest of its elements in a tuple of its own. */
export const TUPLE_FIELDS = 7;

export function bindType(scope: Scope, syntax: TypeSyntax): Type {
  const type = findType(scope, syntax);
  if (!type) throw unknownType(syntax.text);
  return type;
}

/** Where only a type can stand, variables and members of the same name do not hide it. */
export function findType(scope: Scope, syntax: Syntax): Type | undefined {
  const { types } = scope.target;
  const bind = (inner: TypeSyntax) => bindType(scope, inner);
  switch (syntax.kind) {
    case 'keyword':
      return typeOfKind(scope, syntax.keyword);
    case 'name': {
      const type = typeNamed(scope, { name: syntax.name, args: syntax.typeArguments.map(bind) });
      return type ?? (syntax.name === 'dynamic' ? typeOfKind(scope, 'object') : undefined);
    }
    case 'member': {
      const name = { name: syntax.name, args: syntax.typeArguments.map(bind) };
      const outer = findType(scope, syntax.target);
      return outer ? nestedType(scope, outer, name) : typeIn(scope, namespacesOf(scope, syntax.target), name);
    }
    case 'arrayType':
      return types.array(bind(syntax.element), syntax.rank);
    case 'nullableType':
      return lifted(scope, bind(syntax.element));
    case 'pointerType':
      return types.pointer(bind(syntax.element));
    case 'tupleType':
      return tupleOf(
        scope,
        syntax.elements.map(({ type }) => bind(type)),
      );
    default:
      return undefined;
  }
}

function namespacesOf(scope: Scope, syntax: Syntax): string[] {
  if (syntax.kind === 'name') return namespacesNamed(scope, syntax.name);
  if (syntax.kind === 'member') return namespacesOf(scope, syntax.target).map((outer) => within(outer, syntax.name));
  return syntax.kind === 'global' ? qualifiedBy(scope, syntax.alias) : [];
}

function tupleOf(scope: Scope, elements: readonly Type[]): Type {
  const rest = elements.slice(TUPLE_FIELDS);
  const args = [...elements.slice(0, TUPLE_FIELDS), ...(rest.length > 0 ? [tupleOf(scope, rest)] : [])];
  return scope.target.types.core(`System.ValueTuple\`${args.length}`, ...args);
}

/** The names that a written type gives to the elements of its tuples. */
export function tupleNamesIn(syntax: TypeSyntax): TupleNames | undefined {
  const elements = syntax.kind === 'tupleType' ? syntax.elements.map(({ name }) => name) : [];
  const inner = partsOf(syntax).map(tupleNamesIn);
  return elements.some(Boolean) || inner.some(Boolean) ? { elements, inner } : undefined;
}

function partsOf(syntax: TypeSyntax): TypeSyntax[] {
  if (syntax.kind === 'tupleType') return syntax.elements.map(({ type }) => type);
  if ('element' in syntax) return [syntax.element];
  return 'typeArguments' in syntax ? syntax.typeArguments : [];
}
