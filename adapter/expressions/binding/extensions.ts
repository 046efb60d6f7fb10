/** The reader calls no extension method, but must know when C# would: one beats a method of the object's runtime type. */
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { memo } from '../../metadata/memo';
import type { Module } from '../../target/module';
import { allInterfaces } from '../../target/types/assignability';
import type { NamedType, Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import { declaringTypes } from './members';
import { enclosingNamespaces } from './type-lookup';

const extensionAttribute = 'System.Runtime.CompilerServices.ExtensionAttribute';

/** LINQ counts whether or not the program has loaded it, or the file has its using. */
const linq = new Set(
  `Aggregate AggregateBy All Any Append AsEnumerable AsParallel AsQueryable Average Cast Chunk Concat Contains Count CountBy
  DefaultIfEmpty Distinct DistinctBy ElementAt ElementAtOrDefault Except ExceptBy First FirstOrDefault Index Intersect
  IntersectBy Last LastOrDefault LongCount Max MaxBy Min MinBy OfType Order OrderBy OrderDescending Prepend Reverse Select
  SelectMany SequenceEqual Shuffle Single SingleOrDefault Skip SkipLast Sum Take TakeLast ToArray ToDictionary ToHashSet
  ToList Union Where Zip`.split(/\s+/),
);

const finders = new WeakMap<Module, (name: string) => MethodDef[]>();

function extensionsNamed(module: Module, name: string): MethodDef[] {
  const isExtension = ({ token }: MethodDef): boolean =>
    module.metadata.attribute(token, extensionAttribute) !== undefined;
  const find =
    finders.get(module) ??
    memo((wanted: string) => attempt(() => module.metadata.methodsNamed(wanted).filter(isExtension)) ?? []);
  finders.set(module, find);
  return find(name);
}

export function hasExtension(scope: Scope, receiver: Type, name: string): boolean {
  const { target, imports } = scope;
  const supertypes = declaringTypes(scope, receiver).flatMap((type): NamedType[] => [type, ...allInterfaces(type)]);
  if (linq.has(name) && supertypes.some(({ fullName }) => fullName === 'System.Collections.IEnumerable')) return true;

  const usings = imports.flatMap((using) => (using.kind === 'namespace' ? using.namespace : []));
  const namespaces = new Set([...enclosingNamespaces(scope), ...usings]);
  const takesReceiver = (module: Module, method: MethodDef): boolean => {
    if (method.signature.parameters[0]?.kind === 'methodParameter') return true;
    const [self] = target.types.method(module, method).parameterTypes;
    return self?.kind === 'named' && supertypes.some(({ definition }) => definition === self.definition);
  };
  return [...target.modules].some((module) =>
    extensionsNamed(module, name).some(
      (method) => namespaces.has(method.owner.namespace) && takesReceiver(module, method),
    ),
  );
}
