import type { IlRange } from '../cordebug/stepper';
import type { MethodDef } from '../metadata/definitions';
import type { MethodSignature, TypeSignature } from '../metadata/signatures';
import { type IlOffset, Table, tableOf, type Token } from '../metadata/tokens';
import type { Frame } from './frame';
import { isClosureType, memberName, userType } from './generated-names';
import { instructionsIn, instructionsOf } from './instructions';
import { operatorName } from './method-names';
import type { Module } from './module';
import { indexAfter } from './sequence-points';
import { typeName, withoutNamespaces } from './types/names';

export interface CallSite {
  offset: IlOffset;
  token: Token;
  /** As metadata names the method. */
  name: string;
  owner: Token;
  signature: MethodSignature;
  methodArgs: readonly TypeSignature[];
}

export function callee(module: Pick<Module, 'metadata'>, token: Token): Omit<CallSite, 'offset' | 'token'> | undefined {
  const { metadata } = module;
  if (tableOf(token) === Table.MethodSpec) {
    const { method, args } = metadata.methodSpec(token);
    const generic = callee(module, method);
    return generic && { ...generic, methodArgs: args };
  }
  if (tableOf(token) === Table.MethodDef) {
    const { name, owner, signature } = metadata.method(token);
    return { name, owner: owner.token, signature, methodArgs: [] };
  }
  const { name, parent, signature } = metadata.memberRef(token);
  return signature.kind === 'method' ? { name, owner: parent, signature: signature.method, methodArgs: [] } : undefined;
}

export function callsIn(module: Module, method: MethodDef, range: IlRange): CallSite[] {
  return instructionsIn(module, method, range).flatMap(({ name, offset, operand }) => {
    const isCall = name === 'call' || name === 'callvirt' || name === 'newobj';
    const called = isCall ? callee(module, operand as Token) : undefined;
    return called ? [{ ...called, offset, token: operand as Token }] : [];
  });
}

/** Such as `Cart.Add`, `Cart.Total.get` or `new Cart`. */
export function callLabel(frame: Frame, { name, owner }: CallSite): string {
  const type = withoutNamespaces(typeName(frame.method.resolve(owner)));
  const { member, inner } = memberName(name);
  if (inner) return inner;
  return name === '.ctor'
    ? `new ${type}`
    : `${type}.${operatorName(member) ?? member.replace(/^(get|set)_(.+)/, '$2.$1')}`;
}

/** The lambdas and local functions that the method makes delegates of. */
export function lambdasIn(module: Module, method: MethodDef): MethodDef[] {
  const names = instructionsOf(module, method).flatMap(({ name, operand }) =>
    name === 'ldftn' ? (callee(module, operand as Token)?.name ?? []) : [],
  );
  const type = userType(method.owner);
  // In a generic type the operand is a MemberRef, so the method is found by its generated name, within the user's type.
  const methods = [type, ...type.nested.filter(isClosureType)].flatMap((each) => each.methods);
  return methods.filter(({ name }) => name.startsWith('<') && names.includes(name));
}

export const hasLoop = ({ module, definition }: Frame): boolean =>
  instructionsOf(module, definition).some(({ name, offset, operand, targets = [] }) =>
    (/^(b(r|eq|ne|[gl][et])|leave)/.test(name) ? [operand] : targets).some((target) => target <= offset),
  );

export function wholeRange({ module, definition, offset }: Frame): IlRange {
  return { start: 0, end: instructionsOf(module, definition).at(-1)?.next ?? offset + 1 };
}

/** The code of the sequence point that the frame is in. */
export function currentRange(frame: Frame, offset = frame.offset): IlRange {
  const { points } = frame;
  const next = indexAfter(points, offset);
  return { start: points[next - 1]?.offset ?? 0, end: points[next]?.offset ?? wholeRange(frame).end };
}

export function currentInstruction({ module, definition, offset }: Frame): IlRange {
  const instruction = instructionsOf(module, definition).find(({ next }) => next > offset);
  return { start: offset, end: instruction?.next ?? offset + 1 };
}

/** The calls that the frame's statement may still make, and the one that it is in. */
export function callsAhead(frame: Frame): CallSite[] {
  const start = frame.callOffset;
  return callsIn(frame.module, frame.definition, { start, end: currentRange(frame, start).end });
}
