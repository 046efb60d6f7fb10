/** All of C#'s conversions: the standard ones, and those that a type declares as operators. */
import { needsCompiler, noConversion } from '../../errors/expressions';
import { isTuple, typeName } from '../../target/types/names';
import { type Method, namedPart, type Type } from '../../target/types/type';
import { isUnion } from '../../target/types/unions';
import { declaredMethods, invoke } from './methods';
import { anyOf, canBeNull, describeType, folded, lazily, type Operand, type Site } from './operand';
import { orNull, present, storedKind, underlying, nullableOf } from './simple-values';
import { type Conversion, standardExplicit, standardImplicit, unwrapped } from './standard-conversions';

export const implicitConversion: Conversion = (site, operand, target) =>
  standardImplicit(site, operand, target) ?? declaredConversion(site, operand, target, false) ?? declineUnion(target);

/** A case converts to its union by one of the constructors, which only the compiler picks. */
function declineUnion(target: Type): undefined {
  if (isUnion(underlying(target))) throw needsCompiler('a conversion to a union');
  return undefined;
}

const explicitConversion: Conversion = (site, operand, target) =>
  implicitConversion(site, operand, target) ??
  standardExplicit(site, operand, target) ??
  declaredConversion(site, operand, target, true);

export function convert(site: Site, operand: Operand, target: Type): Operand {
  const converted = implicitConversion(site, operand, target);
  if (!converted) throw refusal(operand, target, explicitConversion(site, operand, target) !== undefined);
  return converted;
}

export function cast(site: Site, operand: Operand, target: Type): Operand {
  const converted = explicitConversion(site, operand, target);
  if (!converted) throw refusal(operand, target, false);
  // A constant that does not fit is an error on its way into a nullable too.
  if (operand.isConstant && !operand.untyped && nullableOf(target)) {
    folded(standardExplicit(site, operand, underlying(target)) ?? operand);
  }
  return folded({ ...converted, text: site.text });
}

function refusal(operand: Operand, target: Type, castExists: boolean): Error {
  if (isTuple(operand.type) && isTuple(target)) return needsCompiler('a conversion between tuples');
  return noConversion(describeType(operand), typeName(target), castExists);
}

/** The operators of these names that the types declare or inherit. Those of the simple types are predefined. */
export function declaredOperators(types: readonly Type[], names: readonly string[]): Method[] {
  const owners = new Set(types.flatMap((type) => namedPart(underlying(type))?.lineage ?? []));
  return [...owners]
    .filter((owner) => !storedKind(owner))
    .flatMap((owner) => names.flatMap((name) => declaredMethods(owner, name)));
}

interface ConversionOperator {
  method: Method;
  from: Type;
  to: Type;
}

function declaredConversion(site: Site, operand: Operand, target: Type, isCast: boolean): Operand | undefined {
  const source = underlying(operand.type);
  if (storedKind(source) && storedKind(underlying(target))) return undefined;
  const operators = declaredOperators([source, target], isCast ? ['op_Implicit', 'op_Explicit'] : ['op_Implicit']);
  const isLifted = source !== operand.type && canBeNull(target);
  const input = isLifted ? unwrapped(operand) : operand;
  const operator = mostSpecific(site, input, target, isCast, operators);
  const argument = operator && standardExplicit(site, input, operator.from);
  if (!operator || !argument) return undefined;
  if (
    isCast &&
    site.overflow === 'checked' &&
    declaredMethods(operator.method.owner, 'op_CheckedExplicit').length > 0
  ) {
    throw needsCompiler('a checked conversion that a type declares');
  }
  const result = standardExplicit(site, invoke(site, operator.method, undefined, [argument]), target);
  if (!result || !isLifted || nullableOf(operator.from)) return result;
  return lazily(site.text, target, () =>
    present(operand.read()) ? result.read() : orNull(site.scope, target, undefined),
  );
}

/** The operator whose two types are nearest to the operand's and the target. */
function mostSpecific(
  site: Site,
  operand: Operand,
  target: Type,
  isCast: boolean,
  methods: readonly Method[],
): ConversionOperator | undefined {
  const within = (inner: Type, outer: Type) => standardImplicit(site, anyOf(inner), outer) !== undefined;
  const accepts = (type: Type) => standardImplicit(site, operand, type) !== undefined;
  const operators = methods
    .flatMap((method) => method.parameterTypes.map((from) => ({ method, from, to: method.returnType })))
    .filter(({ from }) => accepts(from) || (isCast && within(from, operand.type)))
    .filter(({ to }) => within(to, target) || (isCast && within(underlying(target), to)));
  const narrowest = (types: Type[]) => types.find((type) => types.every((other) => within(type, other)));
  const widest = (types: Type[]) => types.find((type) => types.every((other) => within(other, type)));

  const sources = operators.map(({ from }) => from);
  const wider = sources.filter(accepts);
  const from = sources.includes(operand.type) ? operand.type : wider.length > 0 ? narrowest(wider) : widest(sources);
  const results = operators.map(({ to }) => to);
  const narrower = results.filter((type) => within(type, target));
  const to = narrower.length > 0 ? widest(narrower) : narrowest(results);
  return operators.find((operator) => operator.from === from && operator.to === to);
}
