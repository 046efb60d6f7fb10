import { nullReceiver, wrongKind } from '../../errors/expressions';
import type { Type } from '../../target/types/type';
import { isComparison } from '../primitives/arithmetic';
import { isIntegerKind } from '../primitives/primitive';
import type { BinaryOperator } from '../syntax/tree';
import { cast } from './conversions';
import { constant, lazily, type Operand, type Site } from './operand';
import { isCoreType, numericKind, typeOfKind } from './simple-values';

type Operation = (site: Site, operator: BinaryOperator, left: Operand, right: Operand) => Operand;

function pointee({ type }: Operand): Type | undefined {
  return type.kind === 'pointer' && !isCoreType(type.target, 'System.Void') ? type.target : undefined;
}

export function dereference({ text }: Site, pointer: Operand): Operand {
  const type = pointee(pointer);
  if (!type) throw wrongKind(pointer.text, 'a pointer to a value');
  return lazily(text, type, () => {
    if (pointer.read().isNull) throw nullReceiver(text, pointer.text);
    return pointer.read().dereference();
  });
}

/** Comparing, moving and subtracting pointers, in terms of the same `operation` on integers. */
export function pointerOperation(
  outer: Site,
  operator: BinaryOperator,
  left: Operand,
  right: Operand,
  operation: Operation,
): Operand | undefined {
  const site: Site = { ...outer, overflow: 'unchecked' };
  const { scope } = site;
  const isPointer = (operand: Operand) => operand.type.kind === 'pointer' || operand.untyped?.kind === 'null';
  const number = (operand: Operand, kind: 'long' | 'ulong' = 'long') =>
    operand.untyped ? constant(site, { kind, value: 0n }) : cast(site, operand, typeOfKind(scope, kind));
  if (isComparison(operator)) {
    if (!isPointer(left) || !isPointer(right)) return undefined;
    return operation(site, operator, number(left, 'ulong'), number(right, 'ulong'));
  }
  if (operator === '+' && !isPointer(left)) return pointerOperation(site, operator, right, left, operation);
  const element = pointee(left);
  if (!element || (operator !== '+' && operator !== '-')) return undefined;
  const size = constant(site, { kind: 'long', value: BigInt(scope.overlay.sizeOf(element)) });
  if (operator === '-' && left.type === right.type) {
    return operation(site, '/', operation(site, '-', number(left), number(right)), size);
  }
  if (!isIntegerKind(numericKind(right.type))) return undefined;
  return cast(site, operation(site, operator, number(left), operation(site, '*', number(right), size)), left.type);
}
