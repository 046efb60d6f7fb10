/** Turns a condition into the test of a hit filter. That gives the evaluator's answer, or none. */
import { outsideOnly } from '../../errors/breakpoints';
import type { Operation } from '../../platform/hit-filter';
import type { Address } from '../../target/memory';
import { isReferenceType, type Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import { Binder } from '../binding/binder';
import { ifStaticallyBound } from '../binding/operand';
import { isCoreType } from '../binding/simple-values';
import type { Syntax } from '../syntax/tree';
import { Builder } from './builder';
import { OperandLowering } from './operands';

function withParts(type: Type): Type[] {
  const parts = type.kind === 'named' ? type.args : type.kind === 'array' ? [type.element] : [];
  return [type, ...parts.flatMap(withParts)];
}

/** `scope` is that of a hit, and the test holds for all hits of that instruction. It throws why there is none. */
export function lowerCondition(syntax: Syntax, scope: Scope, framePointer: Address): Operation[] {
  const condition = ifStaticallyBound(() => Binder.at(scope).bind(syntax));
  if (!condition || !isCoreType(condition.type, 'System.Boolean'))
    throw outsideOnly("its meaning depends on an object's type");
  const { typeArgs, methodArgs } = scope.position.method;
  const args = [...typeArgs, ...methodArgs].flatMap(withParts);
  const isShared = args.some((type) => isReferenceType(type) || type.kind === 'opaque');
  const sharedArguments = new Set(isShared ? args.filter((type) => withParts(type).some(isReferenceType)) : []);
  const builder = new Builder();
  const holds = new OperandLowering({ builder, scope, sharedArguments }, framePointer).lower(condition);
  builder.branch(holds, false, 'fails');
  return builder.operations;
}
