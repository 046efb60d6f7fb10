import { allInterfaces } from '../../target/types/assignability';
import { argumentList, isTuple, tupleElements, typeName } from '../../target/types/names';
import type { NamedType, Type } from '../../target/types/type';
import type { TupleNames } from '../tuple-names';
import type { Value } from '../value';
import { isFixedBuffer, rangeOf } from './collections/arrays';
import { isNoResult } from './known/tasks';
import { isLinqOperator, typedSequence, untypedSequence } from './sequences';

/** What a method that the compiler has rewritten may be declared to return, the most telling first. */
const declaredInterfaces = [
  'System.Collections.Generic.IAsyncEnumerable`1',
  'System.Collections.Generic.IReadOnlyList`1',
  typedSequence,
  untypedSequence,
  'System.Collections.Generic.IEnumerator`1',
  'System.Collections.IEnumerator',
];

function generatedAs(type: NamedType): NamedType | undefined {
  if (isLinqOperator(type)) return [...allInterfaces(type)].find(({ fullName }) => fullName === typedSequence);
  const interfaces = /^<.*>(d$|d`|[dz]__)/.test(type.definition.name) ? [...allInterfaces(type)] : [];
  return declaredInterfaces.flatMap((name) => interfaces.filter(({ fullName }) => fullName === name))[0];
}

/** The classes behind an async method's task, an iterator, a LINQ query and a collection expression have no name in the source. */
export function sourceType(type: Type): Type {
  if (type.kind !== 'named') return type;
  const task = type.isCore ? type.ancestor('System.Threading.Tasks.Task`1') : undefined;
  return (task?.args.some(isNoResult) ? task.base : task) ?? generatedAs(type) ?? type;
}

function withNames(type: Type, names: TupleNames | undefined): string {
  const plain = typeName(type);
  if (!names) return plain;
  if (type.kind === 'array' && type.element.kind !== 'array') {
    return withNames(type.element, names.inner[0]) + plain.slice(plain.lastIndexOf('['));
  }
  if (type.kind !== 'named') return plain;
  if (type.nullableOf) return `${withNames(type.nullableOf, names.inner[0])}?`;
  if (isTuple(type) && type.args.length > 1) {
    const parts = tupleElements(type).map((element, index) => {
      const name = names.elements[index];
      return withNames(element, index < 7 ? names.inner[index] : undefined) + (name ? ` ${name}` : '');
    });
    return `(${parts.join(', ')})`;
  }
  const list = argumentList(type.args);
  if (!list || !plain.endsWith(list)) return plain;
  const args = type.args.map((arg, index) => withNames(arg, names.inner[index]));
  return `${plain.slice(0, -list.length)}<${args.join(', ')}>`;
}

/** The runtime type of a value, as its source would declare it. */
export function typeText(declared: Value): string {
  const value = declared.actual;
  const type = sourceType(value.type);
  const buffer = type.kind === 'named' && isFixedBuffer(type) ? rangeOf(value, type) : undefined;
  return buffer ? `${typeName(buffer.element)}[${buffer.length}]` : withNames(type, value.tupleNames);
}
