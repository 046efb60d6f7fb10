// In runtime-async code, an await is a call of one of a few methods that the JIT knows by name.
import type { MethodDef } from '../../../metadata/definitions';
import { type IlOffset, Table, tableOf } from '../../../metadata/tokens';
import type { Module } from '../../../target/module';
import { type CallSite, callsIn } from '../../stepping/call-sites';

export const helpersType = 'System.Runtime.CompilerServices.AsyncHelpers';

function isAwait({ metadata }: Module, { name, owner }: CallSite): boolean {
  if (!/^(Await|(Unsafe)?AwaitAwaiter)$/.test(name)) return false;
  const table = tableOf(owner);
  const type = table === Table.TypeDef ? metadata.typeDef(owner) : table === Table.TypeRef && metadata.typeRef(owner);
  return type && `${type.namespace}.${type.name}` === helpersType;
}

export const awaitsIn = (module: Module, method: MethodDef): IlOffset[] =>
  callsIn(module, method, { start: 0, end: Infinity }).flatMap((call) => (isAwait(module, call) ? call.offset : []));
