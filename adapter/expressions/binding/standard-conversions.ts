/** The conversions that the language defines. Each gives the converted operand, or nothing if there is no such one. */
import { nullReceiver, throwsException } from '../../errors/expressions';
import { isInstanceOf } from '../../target/types/assignability';
import { isRefLike } from '../../target/types/fields';
import { typeName } from '../../target/types/names';
import { isReferenceType, type Type } from '../../target/types/type';
import type { Value } from '../../values/value';
import { castNumber, narrowsAsConstant, widens } from '../primitives/casts';
import { isIntegerKind, isZero } from '../primitives/primitive';
import { derived } from './derivation';
import { calculated, lazily, type Operand, presence, type Site } from './operand';
import {
  isEnum,
  nullableOf,
  numberOf,
  numericKind,
  orNull,
  present,
  storedKind,
  underlying,
  valueOf,
} from './simple-values';

export type Conversion = (site: Site, operand: Operand, target: Type) => Operand | undefined;

export const standardImplicit: Conversion = (site, operand, target) => {
  if (operand.untyped) return operand.untyped.as(target);
  if (operand.type === target) return operand;
  if (convertsAsNumber(operand, target)) return numberConversion(site, operand, target);
  if (nullableOf(target)) return liftConversion(site, operand, target, standardImplicit);
  if (operand.type.kind === 'pointer') {
    return target.kind === 'pointer' && typeName(target.target) === 'void' ? retyped(operand, target) : undefined;
  }
  return isReferenceType(target) ? upcast(site, operand, target) : undefined;
};

export const standardExplicit: Conversion = (site, operand, target) => {
  const implicit = standardImplicit(site, operand, target);
  if (implicit || operand.untyped) return implicit;
  const source = operand.type;
  if (isReferenceType(source)) return mayBeInstance(site, source, target) ? downcast(site, operand, target) : undefined;
  if (nullableOf(source) || nullableOf(target)) return liftConversion(site, operand, target, standardExplicit);
  if (source.kind === 'pointer' || target.kind === 'pointer') return pointerConversion(site, operand, target);
  return numberConversion(site, operand, target);
};

function convertsAsNumber(operand: Operand, target: Type): boolean {
  const [from, to] = [numericKind(operand.type), numericKind(target)];
  if (from && to && widens(from, to)) return true;
  if (!from || from === 'char' || !operand.isConstant) return false;
  return to ? narrowsAsConstant(numberOf(operand.read()), to) : isEnum(target) && isZero(numberOf(operand.read()));
}

/** Among numbers and enums. */
function numberConversion(site: Site, operand: Operand, target: Type): Operand | undefined {
  const [from, to] = [storedKind(operand.type), storedKind(target)];
  if (!from || !to || from === 'bool' || to === 'bool') return undefined;
  const converted = calculated(site, target, operand.isConstant ?? false, (how) =>
    valueOf(site.scope, target, castNumber(numberOf(operand.read()), to, how)),
  );
  return derived(converted, site.overflow === 'checked' ? undefined : { kind: 'converted', of: operand });
}

function pointerConversion(site: Site, operand: Operand, target: Type): Operand | undefined {
  const address = site.scope.target.types.primitive('nuint');
  const holdsAddress = (type: Type) => type.kind === 'pointer' || isIntegerKind(numericKind(type));
  if (!holdsAddress(operand.type) || !holdsAddress(target)) return undefined;
  const number = operand.type.kind === 'pointer' ? retyped(operand, address) : { ...operand, isConstant: false };
  const converted = numberConversion(site, number, target.kind === 'pointer' ? address : target);
  return converted && retyped(converted, target);
}

/** What a nullable holds, which the caller has found to be there. Any other operand as it is. */
export function unwrapped(operand: Operand): Operand {
  const inner = nullableOf(operand.type);
  if (!inner) return operand;
  const held = lazily(operand.text, inner, () => {
    const value = present(operand.read());
    if (!value) throw throwsException(operand.text, 'InvalidOperationException', 'the nullable has no value');
    return value;
  });
  return derived(held, { kind: 'unwrapped', of: operand });
}

/** Extends a conversion from `S` to `T` to where either is nullable. */
function liftConversion(site: Site, operand: Operand, target: Type, convert: Conversion): Operand | undefined {
  const inner = convert(site, unwrapped(operand), underlying(target));
  if (!inner || !nullableOf(target)) return inner;
  const result = lazily(operand.text, target, () =>
    orNull(site.scope, target, present(operand.read()) && inner.read()),
  );
  return derived(result, { kind: 'choice', test: presence(site, operand), then: inner });
}

/** The same bytes under another type. */
function retyped(operand: Operand, type: Type): Operand {
  return lazily(operand.text, type, () => seenAs(operand.read(), type));
}

function seenAs(value: Value, type: Type): Value {
  const keepsNames = value.type.kind === 'named' && type.kind === 'named' && value.type.args[0] === type.args[0];
  return value.at(type, value.place, keepsNames ? value.tupleNames : undefined);
}

/** To a base class or an interface, in a box if need be. */
function upcast({ scope }: Site, operand: Operand, target: Type): Operand | undefined {
  const source = underlying(operand.type);
  const isUnloadedClass = source.kind === 'opaque' && source.shape === 'class' && typeName(target) === 'object';
  if (!isUnloadedClass && !isInstanceOf(scope.target.types, source, target)) return undefined;
  if (isReferenceType(source)) return derived(retyped(operand, target), { kind: 'converted', of: operand });
  if (isRefLike(source)) {
    return undefined;
  }
  const boxed = lazily(operand.text, target, () => {
    const value = present(operand.read());
    return value ? seenAs(scope.overlay.box(value), target) : scope.overlay.null(target);
  });
  return derived(boxed, { kind: 'boxed', of: operand });
}

/** Whether one object could be of both types, which is when the compiler lets a cast or `as` try. */
export function mayBeInstance(site: Site, first: Type, second: Type): boolean {
  const { types } = site.scope.target;
  const [source, target] = [underlying(first), underlying(second)];
  if (isInstanceOf(types, source, target) || isInstanceOf(types, target, source)) return true;
  if (source.kind === 'opaque' || target.kind === 'opaque') return true;
  const isOpen = (type: Type) =>
    type.kind === 'array' ? isReferenceType(type.element) : type.kind === 'named' && !type.definition.isSealed;
  const isInterface = (type: Type) => type.kind === 'named' && type.definition.isInterface;
  return (
    isOpen(source) && isOpen(target) && [source, target].some((type) => isInterface(type) || type.kind === 'array')
  );
}

/** The object or the boxed struct as a `type`, if it is one. */
export function instanceAs({ scope }: Site, value: Value, type: Type): Value | undefined {
  const actual = present(value)?.actual;
  if (!actual || !isInstanceOf(scope.target.types, actual.type, type)) return undefined;
  if (!isReferenceType(type)) return actual;
  return seenAs(isReferenceType(value.type) ? value : scope.overlay.box(actual), type);
}

function downcast(site: Site, operand: Operand, target: Type): Operand {
  const { scope, text } = site;
  return lazily(text, target, () => {
    const value = operand.read();
    if (value.isNull && !isReferenceType(target) && !nullableOf(target)) throw nullReceiver(text, operand.text);
    if (value.isNull) return orNull(scope, target, undefined);
    const instance = instanceAs(site, value, underlying(target));
    if (instance) return orNull(scope, target, instance);
    // The runtime unboxes an enum as the integer that it is stored as, and the reverse.
    const { actual } = value;
    if (storedKind(target) && storedKind(target) === storedKind(actual.type)) return actual.at(target);
    throw throwsException(text, 'InvalidCastException', `'${operand.text}' is of the type ${typeName(actual.type)}`);
  });
}
