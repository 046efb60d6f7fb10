import type { Frame } from './frame';
import { type Address, addressBytes } from './memory';
import type { Target } from './target';
import type { Thread } from './thread';

/** Whether the frame, or one that it has called, has any of these objects in its part of the stack. */
export function stackHolds(target: Target, thread: Thread, frame: Frame, objects: readonly Address[]): boolean {
  // A frame's variables lie between its own address and that of its caller.
  const [caller = frame] = thread.frames(frame.depth + 1);
  const from = (thread.top ?? frame).stackAddress;
  const stack = target.memory.read(from, caller.stackAddress - from);
  return objects.some((object) => stack.includes(addressBytes(object)));
}
