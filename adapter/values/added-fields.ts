// A field that Hot Reload adds to a loaded class does not fit into its objects. The runtime keeps each object's value in
// a holder of its own, which it makes when the program first uses the field.
import { type Address, ObjectLayout, offsetAddress } from '../target/memory';
import type { Target } from '../target/target';
import { isComposite } from '../target/types/fields';
import { type Field, isReferenceType } from '../target/types/type';
import { type Blocks, isBlockAddress } from './blocks';

/** A reference lies in the holder's one field, a struct in a box, and a primitive in an array of bytes. */
export const offsetInHolder = ({ type }: Field): number =>
  isReferenceType(type) || isComposite(type) ? ObjectLayout.boxedValue : ObjectLayout.elements;

/** Where the program has made none, a block of the debugger's stands in, with the field's default value. */
export function holderOfAdded(
  { target, blocks }: { target: Target; blocks: Blocks },
  object: Address,
  field: Field,
): Address {
  return blocks.once(`added ${object} ${field.owner.id} ${field.definition.token}`, () => {
    const address = isBlockAddress(object) ? undefined : target.layouts.addressOfAdded(object, field);
    if (address !== undefined) return offsetAddress(address, -offsetInHolder(field));
    return blocks.addShared(Buffer.alloc(offsetInHolder(field) + target.layouts.sizeOf(field.type)));
  });
}
