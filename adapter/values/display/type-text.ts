import { isTuple, tupleElements, typeName } from '../../target/types/names';
import { namedPart, type Type } from '../../target/types/type';
import type { TupleNames } from '../tuple-names';
import type { Value } from '../value';
import { isFixedBuffer, runOf } from './collections/arrays';
import { isNoResult } from './known/tasks';

function withNames(type: Type, names: TupleNames | undefined): string {
  if (!names || !isTuple(type)) return typeName(type);
  const parts = tupleElements(type).map((element, index) => {
    const name = names.elements[index];
    return withNames(element, index < 7 ? names.inner[index] : undefined) + (name ? ` ${name}` : '');
  });
  return `(${parts.join(', ')})`;
}

/** The task of an async method is of a subclass that is named after the compiler's state machine. */
function asTask(type: Type): Type | undefined {
  const task = namedPart(type)?.ancestor('System.Threading.Tasks.Task`1');
  if (!task || !namedPart(type)?.isCore) return undefined;
  return task.args.some(isNoResult) ? task.base : task;
}

/** The runtime type of a value, as its source would declare it. */
export function typeText(declared: Value): string {
  const value = declared.actual;
  const type = asTask(value.type) ?? value.type;
  const buffer = type.kind === 'named' && isFixedBuffer(type) ? runOf(value, type) : undefined;
  return buffer ? `${typeName(buffer.element)}[${buffer.length}]` : withNames(type, value.tupleNames);
}
