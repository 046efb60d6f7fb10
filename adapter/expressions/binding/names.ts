/** What a name or a dotted name means: a value, a type, a namespace, or methods. */
import { needsCompiler, RuntimeLookupFailure, unknownMember, unknownMethod } from '../../errors/expressions';
import { attempt } from '../../errors/failure';
import { Unfinished } from '../../errors/interpreter';
import { memberName, stateMachineOfType } from '../../target/generated-names';
import { allInterfaces } from '../../target/types/assignability';
import { isComplete, Method, type NamedType, type Type } from '../../target/types/type';
import { typeName } from '../../target/types/names';
import { isBaseLibrary } from '../../values/display/attributes';
import type { Scope } from '../../values/scope';
import type { MethodGroup } from './calls';
import { derived } from './derivation';
import { hasCustomExtension, hasExtension, hasExtensionProperty } from './extensions';
import { dataMember, declaringTypes, inEitherType, tupleElement } from './members';
import { declaredMethods, type Receiver } from './methods';
import { known, type Operand, type Site } from './operand';
import {
  enclosingTypes,
  importedTypes,
  namespacesNamed,
  nestedType,
  typeIn,
  type TypeName,
  typeNamed,
  within,
} from './type-lookup';

export type Meaning =
  | { kind: 'value'; operand: Receiver }
  | { kind: 'type'; type: Type }
  | { kind: 'methods'; group: MethodGroup }
  /** Also any name that means nothing: only a type found in it shows that a namespace exists. */
  | { kind: 'namespace'; candidates: readonly string[] };

interface Use extends TypeName {
  /** A call passes over fields and properties that are not delegates. */
  isCalled: boolean;
}

export function variable({ scope, text }: Site, name: string): Operand | undefined {
  const found = scope.variable(name);
  return found && derived(known(text, found.value, found.isConstant), { kind: 'variable' });
}

export function isDelegate(type: Type): type is NamedType {
  return type.kind === 'named' && type.base?.fullName === 'System.MulticastDelegate';
}

export function simpleName(site: Site, use: Use): Meaning {
  const { scope } = site;
  const local = use.args.length === 0 ? variable(site, use.name) : undefined;
  if (local) return { kind: 'value', operand: local };
  const self = variable({ ...site, text: 'this' }, 'this');
  const group = use.isCalled ? localFunction(scope, use, self) : undefined;
  if (group) return { kind: 'methods', group };
  for (const [depth, type] of [...enclosingTypes(scope), ...importedTypes(scope)].entries()) {
    // Where the runtime has lost the frame's type arguments, `this` may still know them.
    const receiver = depth === 0 ? self : undefined;
    const meaning = memberIn(site, receiver && isComplete(receiver.type) ? receiver.type : type, use, receiver);
    if (meaning) return meaning;
  }
  const type = typeNamed(scope, use);
  if (type) return { kind: 'type', type };
  const derived = self && attempt(() => self.read().actual);
  const meaning = derived && memberIn(site, derived.type, use, known('this', derived));
  return meaning ?? { kind: 'namespace', candidates: namespacesNamed(scope, use.name) };
}

/** Of the frame's own method. One that captures variables has parameters that no call here can give. */
function localFunction(scope: Scope, { name, args }: Use, receiver: Operand | undefined): MethodGroup | undefined {
  const { containingType } = scope;
  const { module, definition } = scope.position.method;
  const { member } = memberName((stateMachineOfType(module, definition.owner)?.kickoff ?? definition).name);
  const methods = containingType.definition.methods
    .filter((method) => method.name.includes(`>g__${name}|`) && memberName(method.name).member === member)
    .map((method) => new Method(containingType, method));
  // It is compiled with the type parameters of the method around it before its own.
  const parameters = methods[0]?.definition.genericParameters;
  const outer = parameters
    ?.slice(0, parameters.length - args.length)
    .flatMap((each) => scope.typeParameter(each.name) ?? []);
  return outer && { name, methods, typeArguments: [...outer, ...args], receiver };
}

export function memberOf(site: Site, target: Exclude<Meaning, { kind: 'methods' }>, use: Use): Meaning {
  const missing = (type: Type) => {
    if (use.isCalled) return unknownMethod(typeName(type), use.name);
    const isExtension = hasExtensionProperty(site.scope, type, use.name);
    return isExtension ? needsCompiler('an extension property') : unknownMember(typeName(type), use.name);
  };
  if (target.kind === 'namespace') return inNamespace(site, target.candidates, use);
  if (target.kind === 'value') {
    const find = (receiver: Receiver) => memberIn(site, receiver.type, use, receiver);
    return use.isCalled
      ? calledMember(site, target.operand, use.name, find)
      : inEitherType(site, target.operand, find, missing);
  }
  const meaning = memberIn(site, target.type, use, undefined);
  if (!meaning) throw missing(target.type);
  return meaning;
}

/** The base library's extension methods of these names give what its collections' own do. */
const SAME_AS_EXTENSION = ['Contains', 'ToArray'];

/** `Contains` is passed on only to an `ICollection<T>`, whose own may have a comparer. */
const isCollectionWith = (type: NamedType, name: string): boolean =>
  isBaseLibrary(type.module) &&
  (name !== 'Contains' ||
    [...allInterfaces(type)].some(({ fullName }) => fullName === 'System.Collections.Generic.ICollection`1'));

/**
 * What the static type lacks may be an extension method, which is the compiler's to call. That must be found out before
 * any code runs, as the compiler would run it again.
 */
function calledMember(
  site: Site,
  operand: Receiver,
  name: string,
  find: (receiver: Receiver) => Meaning | undefined,
): Meaning {
  const own = find(operand);
  if (own) return own;
  const missing = (type: Type) => unknownMethod(typeName(type), name);
  const isExtension = hasExtension(site.scope, operand.type, name);
  const mayBeSame = SAME_AS_EXTENSION.includes(name) && !hasCustomExtension(site.scope, operand.type, name);
  if (isExtension && !mayBeSame) throw missing(operand.type);
  const findSame = (receiver: Receiver): Meaning | undefined =>
    receiver.type.kind === 'named' && isCollectionWith(receiver.type, name) ? find(receiver) : undefined;
  try {
    return inEitherType(site, operand, isExtension ? findSame : find, missing);
  } catch (error) {
    const isLeft = error instanceof RuntimeLookupFailure && (isExtension || error.cause instanceof Unfinished);
    throw isLeft ? missing(operand.type) : error;
  }
}

function inNamespace({ scope }: Site, namespaces: readonly string[], name: TypeName): Meaning {
  const type = typeIn(scope, namespaces, name);
  if (type) return { kind: 'type', type };
  return { kind: 'namespace', candidates: namespaces.map((namespace) => within(namespace, name.name)) };
}

/** A static member is found through an instance too, which is what makes `Color.Red` work beside a property `Color`. */
function memberIn(site: Site, type: Type, use: Use, receiver: Receiver | undefined): Meaning | undefined {
  const { name, args, isCalled } = use;
  const data = args.length === 0 ? dataMember(site, type, name, receiver) : undefined;
  if (data && (!isCalled || isDelegate(data.type))) return { kind: 'value', operand: data };
  const methods = declaringTypes(site.scope, type).flatMap((owner) => declaredMethods(owner, name));
  if (methods.length > 0) return { kind: 'methods', group: { name, methods, typeArguments: args, receiver } };
  const element = receiver && tupleElement(site, receiver, name);
  if (element) return { kind: 'value', operand: element };
  const nested = nestedType(site.scope, type, use);
  return nested && { kind: 'type', type: nested };
}
