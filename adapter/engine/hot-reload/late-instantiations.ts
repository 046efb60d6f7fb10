// The runtime adds a new method to the instantiations of a generic type that it has loaded. One that it loads later
// crashes the program at the first call of that method, under `dotnet watch` too. Instantiations that differ only in
// reference types count as one. So an edit is refused where the code names one that is not loaded yet.
import type { MethodDef, TypeDef } from '../../metadata/definitions';
import type { Metadata } from '../../metadata/metadata';
import type { TypeSignature } from '../../metadata/signatures';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import type { Delta } from '../../target/edits/delta';
import { callee } from '../../target/call-sites';
import { userType } from '../../target/generated-names';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { Type } from '../../target/types/type';

/** An argument is `open` where it is a type parameter, and `unknown` where the program has no such type yet. */
type Argument = Type | 'open' | 'unknown';

function fullNameIn(metadata: Metadata, token: Token): string {
  if (tableOf(token) === Table.TypeDef) return metadata.typeDef(token).fullName;
  const { name, namespace, scope } = metadata.typeRef(token);
  return tableOf(scope) === Table.TypeRef
    ? `${fullNameIn(metadata, scope)}+${name}`
    : `${namespace && `${namespace}.`}${name}`;
}

const isType = (argument: Argument): argument is Type => typeof argument === 'object';

/** The form whose code an argument shares. */
function canonical(target: Target, metadata: Metadata, signature: TypeSignature): Argument {
  const { types } = target;
  if (signature.kind === 'typeParameter' || signature.kind === 'methodParameter') return 'open';
  if (signature.kind === 'primitive' && !['string', 'object'].includes(signature.name))
    return types.primitive(signature.name);
  if (signature.kind !== 'named' || !signature.isValueType) return types.core('System.__Canon');
  const found = types.definitions.named(fullNameIn(metadata, signature.token));
  const args = signature.args.map((each) => canonical(target, metadata, each));
  if (args.includes('open')) return 'open';
  return found && args.every(isType) ? types.named(found.module, found.type, args) : 'unknown';
}

/** The lists of arguments that the code gives to the type, or for a closure to the type or the method that it is in. */
function argumentsFor(type: TypeDef, metadata: Metadata): (readonly TypeSignature[])[] {
  const origin = userType(type);
  const arity = type.genericParameters.length;
  if (origin.genericParameters.length === arity) {
    return metadata.typeSpecs.flatMap((spec) =>
      spec.kind === 'named' && fullNameIn(metadata, spec.token) === origin.fullName ? [spec.args] : [],
    );
  }
  const isCandidate = ({ genericParameters }: MethodDef): boolean => genericParameters.length === arity;
  const names = new Set(origin.methods.filter(isCandidate).map(({ name }) => name));
  return metadata.methodSpecs.flatMap(({ method, args }) =>
    args.length === arity && names.has(callee({ metadata }, method)?.name ?? '') ? [args] : [],
  );
}

/** `after` gives a module's metadata with the edit. The result is the first type that the edit would make unsafe. */
export function typeWithLateInstantiation(
  target: Target,
  modules: readonly Module[],
  module: Module,
  delta: Delta,
  after: (module: Module) => Metadata,
): TypeDef | undefined {
  const { metadata } = module;
  const owners = delta.methods
    .filter((method) => !metadata.has(method))
    .map((method) => after(module).method(method).owner);
  const generics = [...new Set(owners)].filter(
    ({ token, genericParameters }) => metadata.has(token) && genericParameters.length > 0,
  );
  return generics.find((type) => {
    const closed = modules
      .flatMap((each) =>
        argumentsFor(type, after(each)).map((args) => args.map((arg) => canonical(target, after(each), arg))),
      )
      .filter((args) => !args.includes('open'));
    // One that no code names in full is made by reflection or in other generic code, mostly for reference types.
    const expected =
      closed.length > 0 ? closed : [type.genericParameters.map(() => target.types.core('System.__Canon'))];
    const isLoaded = (args: Argument[]): boolean =>
      args.every(isType) &&
      target.runtimeTypes.idOf(target.types.named(module, metadata.typeDef(type.token), args)) !== undefined;
    return !expected.every(isLoaded);
  });
}
