// Enumerating what is no known collection, as `foreach` would.
import { gaveNoResult, notASequence } from '../../errors/display';
import { attempt, type Failure } from '../../errors/failure';
import { Thrown, unknownCode } from '../../errors/interpreter';
import { allInterfaces } from '../../target/types/assignability';
import { findMethod } from '../../target/types/members';
import { typeName } from '../../target/types/names';
import { type Method, type NamedType, namedPart, type Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import type { Invoker } from '../invoker';
import type { Value } from '../value';

export const untypedSequence = 'System.Collections.IEnumerable';
export const typedSequence = 'System.Collections.Generic.IEnumerable`1';

/** The `IEnumerable` that the type implements; the generic one if it can. */
export function sequenceInterface(type: Type, types: Types): NamedType | undefined {
  if (type.kind === 'array') return types.core(untypedSequence);
  const named = namedPart(type);
  const interfaces = named ? [...allInterfaces(named)] : [];
  const find = (name: string): NamedType | undefined => interfaces.find(({ fullName }) => fullName === name);
  return find(typedSequence) ?? find(untypedSequence);
}

export const isLinqOperator = ({ definition }: NamedType): boolean =>
  definition.enclosing?.fullName === 'System.Linq.Enumerable' ||
  /^System\.Linq\.OrderedEnumerable`/.test(definition.fullName);

function methodOf(owner: NamedType, name: string): Method {
  const method = findMethod(owner, name, 0);
  if (!method) throw unknownCode(`${owner.fullName}.${name}`);
  return method;
}

export interface Enumerated {
  readonly items: readonly Value[];
  readonly end: 'complete' | 'cut' | Failure;
}

/** Takes items while `wantsMore`, given how many it has. An exception ends the sequence, and keeps those before it. */
export function enumerate(
  sequence: Value,
  { types, invoker }: { types: Types; invoker: Invoker },
  wantsMore: (count: number) => boolean,
): Enumerated {
  const { type } = sequence.actual;
  const enumerable = sequence.isNull ? undefined : sequenceInterface(type, types);
  if (!enumerable) throw notASequence(sequence.isNull ? 'null' : typeName(type));
  const call = (owner: NamedType, name: string, receiver: Value): Value => {
    const result = invoker.invoke(methodOf(owner, name), receiver, []);
    if (!result) throw gaveNoResult(name);
    return result;
  };
  const untyped = types.core('System.Collections.IEnumerator');
  const isTyped = enumerable.args.length > 0;
  const typed = isTyped ? types.core('System.Collections.Generic.IEnumerator`1', ...enumerable.args) : untyped;
  let enumerator = call(enumerable, 'GetEnumerator', sequence);
  const moveNext = (): Value => {
    const step = invoker.advance?.(methodOf(untyped, 'MoveNext'), enumerator);
    enumerator = step?.object ?? enumerator;
    return step?.result ?? call(untyped, 'MoveNext', enumerator);
  };
  const items: Value[] = [];
  try {
    while (moveNext().scalar()) {
      if (!wantsMore(items.length)) return { items, end: 'cut' };
      items.push(call(typed, 'get_Current', enumerator));
    }
    return { items, end: 'complete' };
  } catch (error) {
    if (error instanceof Thrown) return { items, end: error };
    throw error;
  } finally {
    const dispose = isTyped ? findMethod(types.core('System.IDisposable'), 'Dispose', 0) : undefined;
    if (dispose) attempt(() => invoker.invoke(dispose, enumerator, []));
  }
}
