import { inlineLength, instanceFields } from './fields';
import type { Layouts } from './layouts';
import { isReferenceType, type NamedType, type Type } from './type';

/** A part of a value that holds an address. The collector updates a `reference` and an `interior` one, not a `pointer`. */
export interface AddressSlot {
  readonly offset: number;
  readonly kind: 'reference' | 'interior' | 'pointer';
}

const shifted = (slots: readonly AddressSlot[], distance: number): AddressSlot[] =>
  slots.map(({ offset, kind }) => ({ offset: offset + distance, kind }));

/** The slots of `count` consecutive values of this type, from offset `start` on. */
export function slotsInRow(layouts: Layouts, type: Type, count: number, start = 0): AddressSlot[] {
  const slots = addressSlots(layouts, type);
  if (slots.length === 0) return [];
  return Array.from({ length: count }, (_, index) => shifted(slots, start + index * layouts.sizeOf(type))).flat();
}

/** In the fields that the type itself declares. */
export const slotsInFields = (layouts: Layouts, type: NamedType): AddressSlot[] =>
  instanceFields(type).flatMap((field) =>
    slotsInRow(layouts, field.type, inlineLength(type) ?? 1, layouts.offsetOf(field)),
  );

/** In a variable of this type. */
export function addressSlots(layouts: Layouts, type: Type): AddressSlot[] {
  if (isReferenceType(type)) return [{ offset: 0, kind: 'reference' }];
  if (type.kind === 'byref') return [{ offset: 0, kind: 'interior' }];
  if (type.kind !== 'named') return type.kind === 'opaque' && type.shape !== 'functionPointer' ? [] : pointer;
  if (type.primitive) return type.primitive === 'nint' || type.primitive === 'nuint' ? pointer : [];
  return slotsInFields(layouts, type);
}

const pointer: AddressSlot[] = [{ offset: 0, kind: 'pointer' }];
