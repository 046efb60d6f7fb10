// What a thread is about to write to. The runtime does not show the evaluation stack, so the IL's way there is retraced.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { isRefLike } from '../../target/types/fields';
import { resolveField } from '../../target/types/members';
import { isReferenceType } from '../../target/types/type';
import { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import type { Value } from '../../values/value';
import { receiverOf, slotValues } from '../../values/variables';
import type { Source } from './address-flow';
import type { WriteSite } from './write-sites';

/** An object, or else what a `ref` points at. */
export interface Destination {
  readonly address: Address;
  readonly isObject: boolean;
}

function variableOf(overlay: Overlay, frame: Frame, { kind, index }: NonNullable<Source['slot']>): Value | undefined {
  const { isStatic, signature } = frame.definition;
  if (kind === 'local') return slotValues(overlay, frame)[signature.parameters.length + index];
  if (isStatic || index > 0) return slotValues(overlay, frame)[index - Number(!isStatic)];
  const receiver = receiverOf(overlay, frame);
  // That of a struct's method comes with its `ref` followed.
  const pointer = frame.method.owner.isValueType ? receiver?.place.holder?.place : undefined;
  return receiver && pointer ? receiver.at(overlay.target.types.byRef(receiver.type), pointer) : receiver;
}

function destinationOf(overlay: Overlay, frame: Frame, { slot, fields }: Source): Destination | undefined {
  let value = slot && variableOf(overlay, frame, slot);
  if (slot && !value) return undefined;
  for (const token of fields) {
    const field = resolveField(overlay.target.types, token, frame.method);
    const holder = value?.type.kind === 'byref' || value?.type.kind === 'pointer' ? value.dereference() : value;
    value = holder ? holder.fieldOf(field) : staticValue(overlay, field, frame);
  }
  if (!value) return undefined;
  const isObject = isReferenceType(value.type);
  const isPointer = value.type.kind === 'byref' && !isRefLike(value.type.target);
  // A static that is null may be set by a static constructor that the statement sets off.
  return (isObject || isPointer) && !value.isNull ? { address: value.objectAddress, isObject } : undefined;
}

/** For a frame at the start of the site. Nothing unless that can be told for all of its stores. */
export function destinationsOf(target: Target, frame: Frame | undefined, site: WriteSite): Destination[] | undefined {
  if (frame?.offset !== site.start || frame.mapping !== 'exact') return undefined;
  const overlay = new Overlay(target);
  const found = site.stores.map(({ source }) => source && attempt(() => destinationOf(overlay, frame, source)));
  return found.every((each) => each !== undefined) ? found : undefined;
}
