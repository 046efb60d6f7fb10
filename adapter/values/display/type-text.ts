import { isTuple, tupleElements, typeName } from '../../target/types/names';
import type { Type } from '../../target/types/type';
import type { TupleNames } from '../tuple-names';
import type { Value } from '../value';
import { isFixedBuffer, runOf } from './collections/arrays';

function withNames(type: Type, names: TupleNames | undefined): string {
  if (!names || !isTuple(type)) return typeName(type);
  const parts = tupleElements(type).map((element, index) => {
    const name = names.elements[index];
    return withNames(element, index < 7 ? names.inner[index] : undefined) + (name ? ` ${name}` : '');
  });
  return `(${parts.join(', ')})`;
}

/** The runtime type of a value, as its source would declare it. */
export function typeText(declared: Value): string {
  const value = declared.actual;
  const { type } = value;
  const buffer = type.kind === 'named' && isFixedBuffer(type) ? runOf(value, type) : undefined;
  return buffer ? `${typeName(buffer.element)}[${buffer.length}]` : withNames(type, value.tupleNames);
}
