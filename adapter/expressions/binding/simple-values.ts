/** Between the program's values and the primitives that arithmetic works on, and into and out of nullables. */
import { typeName } from '../../target/types/names';
import type { NamedType, Type } from '../../target/types/type';
import { decimalIn, decimalValue } from '../../values/decimals';
import type { Scope } from '../../values/scope';
import { scalarName, type Value } from '../../values/value';
import {
  isIntegerKind,
  type Numeric,
  type NumericKind,
  type Primitive,
  type PrimitiveKind,
} from '../primitives/primitive';
import type { TypeKeyword } from '../syntax/tree';

export function isCoreType(type: Type, fullName: string): boolean {
  return type.kind === 'named' && type.isCore && type.fullName === fullName;
}

export const isString = (type: Type): boolean => isCoreType(type, 'System.String');

export const isEnum = (type: Type): boolean => type.kind === 'named' && type.isEnum;

/** The primitive that a simple type is, or that an enum is stored as. */
export function storedKind(type: Type): PrimitiveKind | undefined {
  return isCoreType(type, 'System.Decimal') ? 'decimal' : scalarName(type);
}

/** Of a number or a `char`, and not of an enum. */
export function numericKind(type: Type): NumericKind | undefined {
  const kind = isEnum(type) ? undefined : storedKind(type);
  return kind === 'bool' ? undefined : kind;
}

export function typeOfKind({ target: { types } }: Scope, kind: TypeKeyword): NamedType {
  return kind === 'decimal' ? types.core('System.Decimal') : types.primitive(kind);
}

export function primitiveOf(value: Value): Primitive {
  return storedKind(value.type) === 'bool' ? { kind: 'bool', value: isTrue(value) } : numberOf(value);
}

export function numberOf(value: Value): Numeric {
  const kind = storedKind(value.type);
  if (kind === undefined || kind === 'bool') throw new Error(`${typeName(value.type)} is not a number`);
  if (kind === 'decimal') return { kind, value: decimalIn(value) };
  return isIntegerKind(kind) ? { kind, value: BigInt(value.scalar()) } : { kind, value: value.number() };
}

export const isTrue = (value: Value): boolean => value.scalar() === true;

export function valueOf({ overlay }: Scope, type: Type, { kind, value }: Primitive): Value {
  return kind === 'decimal' ? decimalValue(overlay, type, value) : overlay.scalar(type, value);
}

export function nullableOf(type: Type): Type | undefined {
  return type.kind === 'named' ? type.nullableOf : undefined;
}

/** `T` for `T?`, and any other type as it is. */
export function underlying(type: Type): Type {
  return nullableOf(type) ?? type;
}

/** `T?` for a struct `T`, and any other type as it is. */
export function lifted({ target: { types } }: Scope, type: Type): Type {
  return type.kind === 'named' && type.isValueType && !type.nullableOf ? types.core('System.Nullable`1', type) : type;
}

/** What a nullable holds, or any other value as it is. Nothing for null of either kind. */
export function present(value: Value): Value | undefined {
  if (!nullableOf(value.type)) return value.isNull ? undefined : value;
  return isTrue(value.field('hasValue')) ? value.field('value') : undefined;
}

/** The reverse of `present`. */
export function orNull({ overlay }: Scope, type: Type, value: Value | undefined): Value {
  if (type.kind !== 'named' || !type.nullableOf) return value ?? overlay.null(type);
  const nullable = overlay.nullable(type, value);
  return nullable.at(type, nullable.place, value?.tupleNames && { elements: [], inner: [value.tupleNames] });
}
