/** Calls of methods and indexers: which overload is meant, and what each of its parameters gets. */
import { ambiguousCall, needsCompiler, needsTypeArguments, noOverload, wrongKind } from '../../errors/expressions';
import type { Parameter } from '../../metadata/definitions';
import { addressBytes, ObjectLayout } from '../../target/memory';
import { typeName } from '../../target/types/names';
import { type ArrayType, Method, type NamedType, type Type } from '../../target/types/type';
import { isAccessible } from './members';
import { construct, declaredMethods, invoke, type Receiver, withoutRef } from './methods';
import { defaultOf, describeType, known, lazily, type Operand, readInOrder, type Site } from './operand';
import { applicable, best, type Match, type Overload } from './overloads';
import { orNull, storedKind, underlying } from './simple-values';

export interface Argument {
  name?: string;
  operand: Operand;
}

export interface MethodGroup {
  name: string;
  /** Those of derived types first. */
  methods: readonly Method[];
  typeArguments: readonly Type[];
  receiver?: Receiver;
}

/** One way to give the arguments to a method. */
interface Form extends Overload {
  method: Method;
  /** The type that first declared the method. An override does not count as a method of its own. */
  introducedBy: NamedType;
  /** For each argument, the parameter that takes it. */
  positions: number[];
  /** The `params` array that collects the last arguments. */
  rest?: ArrayType;
}

const Penalty = { defaults: 1, expanded: 2, generic: 4 } as const;

export function call(site: Site, group: MethodGroup, args: readonly Argument[]): Operand {
  const match = choose(site, group, args);
  return invoke(site, match.overload.method, group.receiver, byParameter(site, match));
}

/** `new`. The invoker makes the object, in the overlay or by func-eval. */
export function create(site: Site, type: Type, args: readonly Argument[]): Operand {
  if (type.kind !== 'named' || type.definition.isAbstract) throw wrongKind(typeName(type), 'a type that new can make');
  const methods = declaredMethods(type, '.ctor');
  const isZeroed = type.isValueType && args.length === 0 && methods.every((each) => each.parameterTypes.length > 0);
  if (isZeroed) return defaultOf(site, type);
  const match = choose(site, { name: `the constructor of ${typeName(type)}`, methods, typeArguments: [] }, args);
  return construct(site, match.overload.method, byParameter(site, match));
}

function choose(site: Site, group: MethodGroup, args: readonly Argument[]): Match<Form> {
  const operands = args.map(({ operand }) => operand);
  const all = applicable(site, formsOf(group, args), operands);
  const accessible = all.filter(({ overload: { method } }) =>
    isAccessible(site.scope, method.owner, method.definition.flags),
  );
  const matches = inNearestType(accessible.length > 0 ? accessible : all);
  const match = best(site, matches, operands);
  const isExact = match?.overload.parameters.every((type, index) => type === operands[index]?.type);
  if (!isExact && group.methods.some((method) => couldBeInferred(site, group, method, args))) {
    throw needsTypeArguments(group.name);
  }
  if (!match) throw matches.length > 0 ? ambiguousCall(group.name) : noOverload(group.name, operands.map(describeType));
  return match;
}

function couldBeInferred(
  { scope }: Site,
  group: MethodGroup,
  { owner, definition }: Method,
  args: readonly Argument[],
): boolean {
  return (
    group.typeArguments.length === 0 &&
    definition.genericParameters.length > 0 &&
    isAccessible(scope, owner, definition.flags) &&
    positionsOf(definition.parameters, args, false) !== undefined
  );
}

/** A method that applies hides all those of its base types, even better ones. */
function inNearestType(matches: Match<Form>[]): Match<Form>[] {
  const hiddenTypes = new Set(matches.flatMap(({ overload }) => overload.introducedBy.lineage.slice(1)));
  return matches.filter(({ overload }) => !hiddenTypes.has(overload.introducedBy));
}

function formsOf({ methods, typeArguments, receiver }: MethodGroup, args: readonly Argument[]): Form[] {
  const candidates = methods
    .filter(({ definition }) => definition.genericParameters.length === typeArguments.length)
    .filter(
      ({ definition }, _, all) => receiver ?? (definition.isStatic || !all.some((each) => each.definition.isStatic)),
    )
    .map(({ owner, definition }) => new Method(owner, definition, typeArguments));
  return candidates.flatMap((method) => {
    const family = candidates.filter(
      (other) => other === method || (other.owner !== method.owner && haveSameParameters(other, method)),
    );
    if (family[0] !== method) return [];
    const original = family.find(({ definition }) => !definition.isVirtual || definition.isNewSlot) ?? method;
    return [undefined, ...paramsArray(method)].flatMap((rest) => formOf(method, original.owner, args, rest) ?? []);
  });
}

function haveSameParameters({ parameterTypes: first }: Method, { parameterTypes: second }: Method): boolean {
  return first.length === second.length && first.every((type, index) => type === second[index]);
}

function paramsArray({ definition, module, parameterTypes }: Method): ArrayType[] {
  const [token, type] = [definition.parameters.at(-1)?.token, parameterTypes.at(-1)];
  return token && type?.kind === 'array' && module.metadata.attribute(token, 'System.ParamArrayAttribute')
    ? [type]
    : [];
}

function formOf(
  method: Method,
  introducedBy: NamedType,
  args: readonly Argument[],
  rest?: ArrayType,
): Form | undefined {
  const { definition, parameterTypes } = method;
  const declared = definition.parameters;
  const positions = positionsOf(declared, args, rest !== undefined);
  if (!positions || parameterTypes.some((type, index) => type.kind === 'byref' && !declared[index]?.isIn))
    return undefined;
  const types = rest ? parameterTypes.with(-1, rest.element) : parameterTypes;
  const isGeneric = definition.signature.parameters.some(({ kind }) => kind === 'typeParameter');
  const penalty =
    (positions.length < declared.length ? Penalty.defaults : 0) +
    (rest ? Penalty.expanded : 0) +
    (isGeneric ? Penalty.generic : 0);
  const parameters = positions.flatMap((position) => types[position] ?? []).map(withoutRef);
  return { method, introducedBy, positions, rest, parameters, penalty };
}

/** Nothing unless each argument has a parameter of its own, and each required parameter an argument. */
function positionsOf(
  parameters: readonly Parameter[],
  args: readonly Argument[],
  isExpanded: boolean,
): number[] | undefined {
  const last = parameters.length - 1;
  const positions = args.map(({ name }, index) => {
    if (name !== undefined) return parameters.findIndex((parameter) => parameter.name === name);
    return isExpanded ? Math.min(index, last) : index;
  });
  const isServed = ({ isOptional }: Parameter, index: number) => {
    const count = positions.filter((position) => position === index).length;
    return count === 1 || (count === 0 && isOptional) || (isExpanded && index === last);
  };
  return positions.every((position) => parameters[position]) && parameters.every(isServed) ? positions : undefined;
}

function byParameter(site: Site, { overload: { method, positions, rest }, args }: Match<Form>): Operand[] {
  return method.parameterTypes.map((type, index, all) => {
    const given = args.filter((_, arg) => positions[arg] === index);
    if (rest && index === all.length - 1) return arrayOf(site, rest, given);
    return given[0] ?? defaultArgument(site, method, index, withoutRef(type));
  });
}

function defaultArgument(site: Site, { definition, module }: Method, index: number, type: Type): Operand {
  const { scope, text } = site;
  const { constant, token, name } = definition.parameters[index] ?? {};
  const isFromCaller = token && module.metadata.attributes(token).some(({ typeName }) => typeName.includes('.Caller'));
  if (constant?.type === 'null' && !isFromCaller) return defaultOf(site, type);
  const isPlain = constant && constant.type === (storedKind(underlying(type)) ?? 'string');
  if (!isPlain || isFromCaller) throw needsCompiler(`the default of the parameter '${name}'`);
  return known(text, orNull(scope, type, scope.overlay.constant(underlying(type), constant)));
}

function arrayOf(site: Site, type: ArrayType, elements: readonly Operand[]): Operand {
  const { overlay } = site.scope;
  return lazily(site.text, type, () => {
    const header = Buffer.alloc(ObjectLayout.elements);
    header.writeInt32LE(elements.length, ObjectLayout.length);
    const values = readInOrder(site, elements);
    // It is made again after a func-eval, during which a collection may have moved what its elements refer to.
    return overlay.root(type, () => {
      const bytes = Buffer.concat([header, ...values.map((value) => value.bytes())]);
      return { bytes: addressBytes(overlay.allocate(type, bytes)) };
    });
  });
}
