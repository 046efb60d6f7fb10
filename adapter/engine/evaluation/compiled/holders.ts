// Compiled code hands out each value in an array of one item, or in the closure that has it as a field.
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { addressBytes, addressIn, pointerSize } from '../../../target/memory';
import { addressSlots } from '../../../target/types/address-slots';
import { namedPart } from '../../../target/types/type';
import { isBlockAddress } from '../../../values/blocks';
import type { Overlay } from '../../../values/overlay';
import type { Scope } from '../../../values/scope';
import type { TupleNames } from '../../../values/tuple-names';
import type { Value } from '../../../values/value';

/** The variable that compiled code puts an expression's value in. */
export const resultName = '__value';

export function contentsOf({ actual }: Value, name: string, tupleNames: TupleNames | undefined): Value {
  const value = actual.type.kind === 'array' ? actual.element(0) : actual.field(name);
  return value.at(value.type, value.place, tupleNames);
}

function spanOver(array: Value, name: string, { overlay, target }: Scope): Value {
  const type = array.type.kind === 'array' ? target.types.core(`System.${name}\`1`, array.type.element) : array.type;
  return overlay.homeOf(array).root(type, () => {
    const bytes = Buffer.concat([addressBytes(array.elements.address), Buffer.alloc(pointerSize)]);
    bytes.writeInt32LE(array.length, pointerSize);
    return { bytes };
  });
}

/** Nothing for code that gives no value. */
export function resultIn(holders: Value, { result }: Compiled, scope: Scope): Value | undefined {
  const value = result && contentsOf(holders.element(0), resultName, result.tupleNames);
  return value && result.span ? spanOver(value, result.span, scope) : value;
}

/** Whether the value leads to no object of the interpreter's. */
export const isProgramsOwn = (value: Value, { target }: Overlay): boolean =>
  addressSlots(target.layouts, value.type).every(({ offset }) => !isBlockAddress(addressIn(value.bytes(), offset)));

export const isString = (value: Value): boolean => namedPart(value.type)?.primitive === 'string' && !value.isNull;
