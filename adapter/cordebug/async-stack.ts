import type { Address } from '../platform/memory';
import { interfaceId } from './com';
import type { CorFrame } from './frame';
import type { CorProcess } from './process';
import { CorStackWalk } from './thread';

const process12 = interfaceId('4DCD6FB9-3CF0-43F0-9EDF-E833070FE644');
const Process12Slot = { asyncStack: 3 };

/**
 * From .NET 11 on. Gives `use` the frame of the first suspended call in a chain of continuations, if there is one. Such a
 * frame has a method, an offset and variables, but no place on a stack.
 */
export function withSuspendedFrame<T>(
  process: CorProcess,
  continuation: Address,
  use: (frame: CorFrame) => T,
): T | undefined {
  using walker = process.com.as(process12);
  using walk = new CorStackWalk(walker.object(Process12Slot.asyncStack, continuation));
  using frame = walk.next();
  return frame && use(frame);
}
