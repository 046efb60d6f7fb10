import { attempt } from '../../errors/failure';
import { type Address, addressBytes } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Value } from '../../values/value';

const deepestWait = 8;

/** The wait's own variables are optimized away, but the event that it sleeps on is somewhere in its frames. */
export function isBlockedOn(target: Target, thread: Thread, event: Value): boolean {
  const frames = Array.from({ length: deepestWait }, (_, depth) => thread.frame(depth));
  const wait = frames.find((frame) => frame?.kind === 'managed' && frame.definition.name === 'SpinThenBlockingWait');
  const start = thread.top?.stackAddress;
  if (wait?.kind !== 'managed' || start === undefined) return false;
  // The innermost frame's own size is not known; a page holds it.
  const from = (start - 4096) as Address;
  const stack = attempt(() => target.memory.read(from, wait.stackAddress - from));
  return stack?.includes(addressBytes(event.objectAddress)) ?? false;
}

/** The one that is in `Wait` or `Result` and sleeps on this event. */
export const threadBlockedOn = (target: Target, event: Value): Thread | undefined =>
  [...target.threads.values()].find((thread) => isBlockedOn(target, thread, event));
