/** The evaluator calls no extension method, but must know when C# would: one beats a method of the object's runtime type. */
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { memo } from '../../metadata/memo';
import type { Module } from '../../target/module';
import { allInterfaces } from '../../target/types/assignability';
import type { NamedType, Type } from '../../target/types/type';
import { isBaseLibrary } from '../../values/display/attributes';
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

const finders = new WeakMap<Module['image'], (name: string) => MethodDef[]>();

function extensionsNamed(module: Module, name: string): MethodDef[] {
  // The accessor of an extension property or indexer is not marked itself.
  const isExtension = ({ token, name: own, owner, isStatic }: MethodDef): boolean =>
    isStatic &&
    module.metadata.attribute(own.startsWith('get_') ? owner.token : token, extensionAttribute) !== undefined;
  const find =
    finders.get(module.image) ??
    memo((wanted: string) => attempt(() => module.metadata.methodsNamed(wanted).filter(isExtension)) ?? []);
  finders.set(module.image, find);
  return find(name);
}

const supertypesOf = (scope: Scope, type: Type): NamedType[] =>
  declaringTypes(scope, type).flatMap((each): NamedType[] => [each, ...allInterfaces(each)]);

export function hasExtension(scope: Scope, receiver: Type, name: string): boolean {
  const isSequence = supertypesOf(scope, receiver).some(
    ({ fullName }) => fullName === 'System.Collections.IEnumerable',
  );
  return (isSequence && linq.has(name)) || extendingModules(scope, receiver, name).length > 0;
}

/** Whether one that is not the base library's is in scope, so that the name does not tell what the call does. */
export const hasCustomExtension = (scope: Scope, receiver: Type, name: string): boolean =>
  !extendingModules(scope, receiver, name).every(isBaseLibrary);

/** It is asked for each misspelt member, and the base library, which has none, is large. */
export function hasExtensionProperty(scope: Scope, receiver: Type, name: string): boolean {
  const modules = [...scope.target.modules].filter((module) => !isBaseLibrary(module));
  return extendingModules(scope, receiver, `get_${name}`, modules).length > 0;
}

function extendingModules(scope: Scope, receiver: Type, name: string, modules = [...scope.target.modules]): Module[] {
  const { target, imports } = scope;
  const supertypes = supertypesOf(scope, receiver);
  const usings = imports.flatMap((using) => (using.kind === 'namespace' ? using.namespace : []));
  const namespaces = new Set([...enclosingNamespaces(scope), ...usings]);
  const takesReceiver = (module: Module, method: MethodDef): boolean => {
    if (method.signature.parameters[0]?.kind === 'methodParameter') return true;
    const [self] = target.types.method(module, method).parameterTypes;
    if (self?.kind === 'array') return receiver.kind === 'array';
    return self?.kind === 'named' && supertypes.some(({ definition }) => definition === self.definition);
  };
  return modules.filter((module) =>
    extensionsNamed(module, name).some(
      (method) => namespaces.has(method.owner.namespace) && takesReceiver(module, method),
    ),
  );
}
