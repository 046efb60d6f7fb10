// In runtime-async code, an await is a call of one of a few methods that the JIT knows by name.
import type { MethodDef } from '../metadata/definitions';
import { type IlOffset, Table, tableOf, type Token } from '../metadata/tokens';
import { instructionsOf } from './instructions';
import type { Module } from './module';

export const helpersType = 'System.Runtime.CompilerServices.AsyncHelpers';

function isAwait({ metadata }: Module, called: Token): boolean {
  const token = tableOf(called) === Table.MethodSpec ? metadata.methodSpec(called).method : called;
  const member = tableOf(token) === Table.MethodDef ? metadata.method(token) : metadata.memberRef(token);
  if (!/^(Await|(Unsafe)?AwaitAwaiter)$/.test(member.name)) return false;
  if ('owner' in member) return member.owner.fullName === helpersType;
  const type = tableOf(member.parent) === Table.TypeRef && metadata.typeRef(member.parent);
  return type && `${type.namespace}.${type.name}` === helpersType;
}

export const awaitOffsets = (module: Module, method: MethodDef): IlOffset[] =>
  instructionsOf(module, method).flatMap(({ name, offset, operand }) =>
    name === 'call' && isAwait(module, operand as Token) ? offset : [],
  );
