// F# unions. The compiler stores one as a class for each case, one class, a struct or null, but always marks which
// members stand for its cases and their fields. The text that it gives them needs reflection, so it is made here.
import { attempt } from '../../errors/failure';
import type { Token } from '../../metadata/tokens';
import { Method, namedPart, type NamedType, type Type } from '../../target/types/type';
import type { Value } from '../value';
import type { Path } from './path';
import type { Property, Row } from './row';
import type { View, Writer } from './view';

const Construct = { mask: 31, union: 1, field: 4, unionCase: 8 } as const;
const nullIsACase = 8;

const argumentsOf = ({ module }: NamedType, token: Token, attribute: string): readonly unknown[] =>
  attempt(() => module.metadata.attribute(token, `Microsoft.FSharp.Core.${attribute}Attribute`)?.arguments) ?? [];

/** What a type or member is in the source, then the number of its case and its own, as far as it has those. */
function mappingOf(owner: NamedType, token: Token): number[] {
  const [flags, ...numbers] = argumentsOf(owner, token, 'CompilationMapping').map(Number);
  return flags === undefined ? [] : [flags & Construct.mask, ...numbers];
}

const unionOf = (type: NamedType): NamedType | undefined =>
  type.lineage.slice(0, 2).find((each) => mappingOf(each, each.definition.token)[0] === Construct.union);

/** The compiler's `ToString` of a union or a record. */
export const isFSharpToString = ({ owner, module, definition }: Method): boolean =>
  mappingOf(owner, owner.definition.token).length > 0 &&
  module.metadata.attribute(definition.token, 'System.Runtime.CompilerServices.CompilerGeneratedAttribute') !==
    undefined;

/** A case is made by `NewRect`, or without fields by the getter of `Point`. */
function casesOf(union: NamedType): { tag: number | undefined; name: string; hasFields: boolean }[] {
  return union.definition.methods.flatMap(({ token, name, signature }) => {
    const [construct, tag] = mappingOf(union, token);
    const hasFields = signature.parameters.length > 0;
    return construct === Construct.unionCase ? { tag, name: name.replace(/^(get_|New)/, ''), hasFields } : [];
  });
}

function caseOf(
  value: Value,
  type: NamedType,
  { scope, isSpent }: View,
): { name: string; fields: Property[] } | undefined {
  const union = unionOf(type);
  const reader = union?.definition.methods.find(({ name }) => name === 'get_Tag' || name === 'GetTag');
  if (!union || !reader || isSpent()) return undefined;
  const method = new Method(union, reader);
  const tag = attempt(() =>
    scope.invoker.invoke(method, reader.isStatic ? undefined : value, reader.isStatic ? [value] : [])?.number(),
  );
  const name = casesOf(union).find((each) => each.tag === tag)?.name;
  const fields = type.definition.properties.flatMap((definition): Property[] => {
    const [construct, ofCase] = mappingOf(type, definition.token);
    const getter = construct === Construct.field && ofCase === tag ? definition.getter : undefined;
    return getter ? [{ kind: 'property', definition, getter: new Method(type, getter), receiver: value }] : [];
  });
  return name === undefined ? undefined : { name, fields };
}

/** `Point`, `Circle 1.5`, `Rect (2, 3)`. Nothing for what is no union. */
export function unionText(value: Value, type: NamedType, writer: Writer): string | undefined {
  const found = caseOf(value, type, writer);
  if (!found) return undefined;
  const parts = found.fields.map(({ getter }) => {
    const field = attempt(() => writer.scope.invoker.invoke(getter, value, []));
    return field ? writer.inner(field) : '?';
  });
  const list = parts.join(', ');
  const isOneWord = parts.length === 1 && /^(\S*|["{([].*)$/s.test(list);
  return parts.length === 0 ? found.name : `${found.name} ${isOneWord ? list : `(${list})`}`;
}

/** The fields of the case that it is. A struct also has those of all the others. */
export function unionRows(value: Value, type: NamedType, path: Path | undefined, view: View): Row[] | undefined {
  return caseOf(value, type, view)?.fields.map((source) => {
    const name = source.definition?.name ?? '';
    return { name, path: path?.member(name), source };
  });
}

/** The case that a union stores as null. An option is left as other languages see it. */
export function nullCase(declared: Type): string | undefined {
  const type = namedPart(declared);
  if (!type || type.module.assemblyName === 'FSharp.Core') return undefined;
  const [flags = 0] = argumentsOf(type, type.definition.token, 'CompilationRepresentation');
  return Number(flags) & nullIsACase ? casesOf(type).find(({ hasFields }) => !hasFields)?.name : undefined;
}
