import { outsideOnly } from '../../errors/breakpoints';
import { attempt } from '../../errors/failure';
import { platform } from '../../platform';
import type { Address } from '../../target/memory';
import type { Place } from '../../values/place';
import type { Value } from '../../values/value';
import { slotValues } from '../../values/variables';
import type { Item } from './builder';
import type { Lowering } from './objects';

/** Whether it lies in an argument or a local that has the same place in every call. */
function isInFrame({ scope: { overlay, position, target } }: Lowering, address: Address): boolean {
  const { frame } = position;
  if (!frame) return false;
  const { isStatic, signature } = frame.definition;
  const self = isStatic ? undefined : frame.locate({ kind: 'argument', index: 0 }, target.types.primitive('object'));
  if (self && 'address' in self && self.address === address) return true;
  return slotValues(overlay, frame).some((slot, index) =>
    attempt(() => {
      const size = target.layouts.sizeOf(slot.type);
      const isCallers = index < signature.parameters.length && platform.callingConvention.isPassedByAddress?.(size);
      return !isCallers && slot.place.address <= address && address < slot.place.address + size;
    }),
  );
}

function addressOf(lowering: Lowering, place: Place, framePointer: Address): Item {
  const { holder, address } = place;
  if (!holder) {
    if (!isInFrame(lowering, address)) throw outsideOnly('it has a variable that is not in the frame');
    return { kind: 'address', term: 'frame', offset: address - framePointer };
  }
  const reference = lowering.builder.at(addressOf(lowering, holder.place, framePointer), 0, 'reference');
  return { ...reference, offset: address - holder.place.readAddress() };
}

/** A variable is in the frame, or in a closure or a state machine that the frame leads to. The way is that of this hit. */
export const variableItem = (lowering: Lowering, { place, type }: Value, framePointer: Address): Item =>
  lowering.builder.read(addressOf(lowering, place, framePointer), 0, type);
