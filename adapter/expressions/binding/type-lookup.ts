/** Finds types by name among the loaded modules, as the frame's namespace and usings would. */
import { ambiguousType } from '../../errors/expressions';
import { attempt } from '../../errors/failure';
import type { TypeDef } from '../../metadata/definitions';
import { Table, tokenOf } from '../../metadata/tokens';
import type { Definition } from '../../target/types/definitions';
import { typeName } from '../../target/types/names';
import { type NamedType, namedPart, type Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';

/** Code without symbols has no usings on record, and a file without these still has values of their types. */
const LAST_RESORT = ['System', 'System.Collections.Generic'];

const VISIBILITY_MASK = 0x7;
const PUBLIC = 0x1;

export interface TypeName {
  name: string;
  args: readonly Type[];
}

const metadataName = ({ name, args }: TypeName): string => (args.length > 0 ? `${name}\`${args.length}` : name);

/** The frame's type and those around it, innermost first. */
export function enclosingTypes({ containingType, target }: Scope): NamedType[] {
  const { module, args } = containingType;
  const types: NamedType[] = [];
  for (let type: TypeDef | undefined = containingType.definition; type; type = type.enclosing) {
    types.push(target.types.named(module, type, args.slice(0, type.genericParameters.length)));
  }
  return types;
}

/** The frame's namespace and those around it, down to the global one. */
export function enclosingNamespaces(scope: Scope): string[] {
  const parts = enclosingTypes(scope).at(-1)?.definition.namespace.split('.').filter(Boolean) ?? [];
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join('.')), ''];
}

/** A namespace behind an extern alias is `Alias::Namespace`, and the alias's own is `Alias::`. */
export const within = (namespace: string, name: string): string =>
  /(^|::)$/.test(namespace) ? namespace + name : `${namespace}.${name}`;

const externAliases = ({ position }: Scope): ReadonlyMap<string, readonly string[]> =>
  position.method.module.pdb?.externAliases() ?? new Map();

/** The namespace that an alias stands for, if there is such an alias. */
export function qualifiedBy(scope: Scope, alias: string | undefined): string[] {
  if (alias === undefined) return [''];
  if ([...externAliases(scope).values()].flat().includes(alias)) return [`${alias}::`];
  return scope.imports.flatMap((using) =>
    using.kind === 'aliasNamespace' && using.alias === alias ? using.namespace : [],
  );
}

/** The full names that a simple name could have as a namespace. Metadata does not list which ones exist. */
export function namespacesNamed(scope: Scope, name: string): string[] {
  const aliased = qualifiedBy(scope, name);
  return aliased.length > 0 ? aliased : enclosingNamespaces(scope).map((namespace) => within(namespace, name));
}

/** The types that `using static` names. */
export function importedTypes({ imports, position }: Scope): NamedType[] {
  return imports.flatMap((using) =>
    using.kind === 'type' ? (namedPart(position.method.resolve(using.token)) ?? []) : [],
  );
}

export function nestedType({ target }: Scope, outer: Type, name: TypeName): NamedType | undefined {
  for (const owner of namedPart(outer)?.lineage ?? []) {
    const nested = owner.definition.nested.find((type) => type.name === metadataName(name));
    if (nested) return target.types.named(owner.module, nested, [...owner.args, ...name.args]);
  }
  return undefined;
}

/** In the first of these namespaces that has it. */
export function typeIn(scope: Scope, namespaces: readonly string[], name: TypeName): Type | undefined {
  const levels = namespaces.map((namespace) => [namespace]);
  return search(scope, levels, name);
}

/** What a name means where a type is expected. */
export function typeNamed(scope: Scope, name: TypeName): Type | undefined {
  const nested = [...enclosingTypes(scope), ...importedTypes(scope)].flatMap(
    (outer) => nestedType(scope, outer, name) ?? [],
  );
  const found =
    (name.args.length === 0 ? (scope.typeParameter(name.name) ?? aliasedType(scope, name.name)) : undefined) ??
    nested[0];
  if (found) return found;
  const usings = scope.imports.flatMap((using) => (using.kind === 'namespace' ? using.namespace : []));
  return search(scope, [...enclosingNamespaces(scope).map((namespace) => [namespace]), usings, LAST_RESORT], name);
}

function aliasedType({ imports, position }: Scope, name: string): Type | undefined {
  const [token] = imports.flatMap((using) => (using.kind === 'aliasType' && using.alias === name ? using.token : []));
  return token && position.method.resolve(token);
}

/** The namespaces of one level have equal rank. Another assembly's internal type counts only when no other is found. */
function search(scope: Scope, levels: readonly (readonly string[])[], name: TypeName): Type | undefined {
  const home = scope.position.method.module;
  const isVisible = ({ module, type }: Definition) => module === home || (type.flags & VISIBILITY_MASK) === PUBLIC;
  for (const admits of [isVisible, () => true]) {
    for (const level of levels) {
      const types = [...new Set(level)]
        .flatMap((namespace) => nearest(scope, definitions(scope, namespace, name).filter(admits)) ?? [])
        .map(({ module, type }) => scope.target.types.named(module, type, name.args));
      if (types.length > 1) throw ambiguousType(name.name, types.map(typeName));
      if (types[0]) return types[0];
    }
  }
  return undefined;
}

function definitions(scope: Scope, qualified: string, name: TypeName): Definition[] {
  const [namespace = '', alias = 'global'] = qualified.split('::').reverse();
  const found = [...scope.target.modules].flatMap((module) => {
    const type = attempt(() => module.metadata.findType(namespace, metadataName(name)));
    return type ? [{ module, type }] : [];
  });
  const aliased = found.filter(({ module }) =>
    (externAliases(scope).get(module.assemblyName) ?? ['global']).includes(alias),
  );
  // The variables view names a type without its alias.
  return aliased.length > 0 || alias !== 'global' ? aliased : found;
}

/** Of several with one full name, as when an assembly is loaded twice, the one that the frame's code would get. */
function nearest({ position, target }: Scope, candidates: Definition[]): Definition | undefined {
  if (candidates.length < 2) return candidates[0];
  const home = position.method.module;
  const referenced = home.metadata.assemblyRefs.map((_, index) =>
    target.modules.referencedBy(home, tokenOf(Table.AssemblyRef, index + 1)),
  );
  return (
    [home, ...referenced].flatMap((wanted) => candidates.filter(({ module }) => module === wanted))[0] ?? candidates[0]
  );
}
