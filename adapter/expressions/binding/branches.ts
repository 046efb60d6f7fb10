/** The operators that may skip an operand. Each binds that operand itself, from a function. */
import { noOperator, noTypeOfItsOwn, RuntimeLookupFailure } from '../../errors/expressions';
import { isReferenceType, type Type } from '../../target/types/type';
import { convert, implicitConversion } from './conversions';
import { derived } from './derivation';
import { peek } from './members';
import { canBeNull, describeType, lazily, type Operand, presence, type Site, truth, untypedLiteral } from './operand';
import { isTrue, lifted, nullableOf, orNull, present, typeOfKind } from './simple-values';
import { unwrapped } from './standard-conversions';

/**
 * In `pet is Dog && pet.Breed != null`, what `pet.Breed` is depends on an object that may have no such member. Such an
 * operand takes any type, and fails only if it is reached.
 */
function skippable(site: Site, bind: () => Operand): Operand {
  try {
    return bind();
  } catch (error) {
    if (!(error instanceof RuntimeLookupFailure)) throw error;
    const as = (type: Type) =>
      lazily(site.text, type, () => {
        throw error;
      });
    return { ...as(typeOfKind(site.scope, 'object')), untyped: { kind: 'unreachable', as } };
  }
}

export function logical(site: Site, operator: '&&' | '||', left: Operand, bindRight: () => Operand): Operand {
  const right = skippable(site, bindRight);
  const [first, second] = [left, right].map((side) => implicitConversion(site, side, typeOfKind(site.scope, 'bool')));
  if (!first || !second) throw noOperator(operator, [left, right].map(describeType));
  const decisive = operator === '||';
  const test = () => (isTrue(first.read()) === decisive ? decisive : isTrue(second.read()));
  const [then, otherwise] = decisive ? [true, second] : [second, false];
  const result = truth(site, test, Boolean(first.isConstant && second.isConstant));
  return derived(result, { kind: 'choice', test: first, then, otherwise });
}

/** It has no type if neither branch converts to the other's. It may still be converted to a type that both do. */
export function conditional(
  site: Site,
  condition: Operand,
  bindTrue: () => Operand,
  bindFalse: () => Operand,
): Operand {
  const test = convert(site, condition, typeOfKind(site.scope, 'bool'));
  const branches = [skippable(site, bindTrue), skippable(site, bindFalse)];
  const as = (type: Type): Operand | undefined => {
    const [whenTrue, whenFalse] = branches.map((branch) => implicitConversion(site, branch, type));
    if (!whenTrue || !whenFalse) return undefined;
    const isConstant = [test, whenTrue, whenFalse].every((part) => part.isConstant);
    const result = lazily(site.text, type, () => (isTrue(test.read()) ? whenTrue : whenFalse).read(), isConstant);
    return derived(result, { kind: 'choice', test, then: whenTrue, otherwise: whenFalse });
  };
  const types = new Set(branches.filter((branch) => !branch.untyped).map(({ type }) => type));
  const candidates = [...types].flatMap((type) => as(type) ?? []);
  const widest = candidates.filter(({ type }) =>
    candidates.every((other) => implicitConversion(site, { ...other, isConstant: false }, type)),
  );
  if (widest[0] && widest.length === 1) return widest[0];
  const read = () => {
    throw noTypeOfItsOwn(site.text);
  };
  return { ...lazily(site.text, typeOfKind(site.scope, 'object'), read), untyped: { kind: 'conditional', as } };
}

export function coalesce(site: Site, left: Operand, bindRight: () => Operand): Operand {
  const right = skippable(site, bindRight);
  if (left.untyped?.kind === 'null' && !right.untyped) return { ...right, isConstant: false };
  const value = unwrapped(left);
  const types =
    canBeNull(left.type) && !left.untyped ? [value.type, left.type, ...(right.untyped ? [] : [right.type])] : [];
  for (const type of types) {
    const [first, second] = [value, right].map((side) => implicitConversion(site, side, type));
    if (!first || !second) continue;
    const result = lazily(site.text, type, () => (present(left.read()) ? first : second).read());
    return derived(result, { kind: 'choice', test: presence(site, left), then: first, otherwise: second });
  }
  throw noOperator('??', [left, right].map(describeType));
}

export function conditionalAccess(site: Site, target: Operand, bindAccess: (receiver: Operand) => Operand): Operand {
  const { scope, text } = site;
  if (!isReferenceType(target.type) && !nullableOf(target.type)) throw noOperator('?.', [describeType(target)]);
  let access: Operand;
  try {
    access = bindAccess(unwrapped(target));
  } catch (error) {
    if (!(error instanceof RuntimeLookupFailure) || peek(() => present(target.read()))) throw error;
    // With no object to look into, the member's type stays unknown, and the result is a null of any type.
    return { ...untypedLiteral(site, 'null'), isConstant: false };
  }
  const type = lifted(scope, access.type);
  const result = lazily(text, type, () => orNull(scope, type, present(target.read()) && present(access.read())));
  return derived(result, { kind: 'choice', test: presence(site, target), then: access });
}
