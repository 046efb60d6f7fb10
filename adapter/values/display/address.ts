import { type Address, ObjectLayout } from '../../target/memory';
import { isReferenceType, namedPart } from '../../target/types/type';
import type { Place } from '../place';
import type { Value } from '../value';
import { rangeOf } from './collections/arrays';

function dataOf(value: Value): Place {
  const { type, place } = value;
  if (type.kind === 'array') return value.elements;
  const named = namedPart(type);
  if (named?.primitive === 'string') return place.referent().offset(ObjectLayout.characters);
  if (type.kind === 'pointer' || isReferenceType(type)) return place.referent();
  return (named && rangeOf(value, named)?.first) ?? place;
}

/** Where the bytes that a user would look for are: an array's elements, a pointer's target, a struct's own. */
export const dataAddress = (value: Value): Address => dataOf(value.actual).address;
