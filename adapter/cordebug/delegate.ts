import { CorFunction } from './code';
import { interfaceId } from './com';
import type { CorValue } from './value';

const delegateValue = interfaceId('3AF70CC7-6047-47F6-A5C5-090A1A622638');
const Slot = { getFunction: 4 };

/** Fails for a delegate with several targets, and for one that is bound to a virtual slot or to native code. */
export function functionOfDelegate(object: CorValue): CorFunction | undefined {
  using delegate = object.com.tryAs(delegateValue);
  const method = delegate?.optionalObject(Slot.getFunction);
  return method && new CorFunction(method);
}
