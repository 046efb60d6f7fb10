// A stack overflow ends a .NET program, and nothing can catch it. So each func-eval is first rehearsed by the
// interpreter, as deep as the thread's stack would go. Where the interpreter cannot follow, as when each level prints a
// line, the code is slow enough to be watched: a tripwire far down the stack tells when to abort it.
import { attempt, reported } from '../../errors/failure';
import { WouldOverflow } from '../../errors/interpreter';
import { type Address, offsetAddress } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { createInterpreter } from '../../values/interpreter/interpreter';
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';

/** In bytes: what the runtime and its JIT compiler need of a stack, and the most that the interpreter is to follow. */
const Room = { reserved: 48 * 1024, most: 32 * 2 ** 20 };

/** Wider than a frame, so that one of the return addresses falls into it. */
const tripwireSize = 16 * 1024;

/** In bytes. .NET 9 can take minutes to unwind a func-eval that is aborted much deeper. */
const deepestToUnwind = 2 ** 20;

const floors = new WeakMap<Thread, Address | undefined>();

/** The part of the thread's stack that is not in use. */
function freeStack({ live }: Target, thread: Thread): { floor: Address; size: number } | undefined {
  const [innermost] = thread.frames();
  const top = innermost?.stackAddress;
  if (top === undefined) return undefined;
  if (!floors.has(thread)) floors.set(thread, live.stackFloor(top));
  const floor = floors.get(thread);
  return floor && { floor, size: top - floor };
}

/** The bytes of stack that a func-eval on this thread may take. */
export function stackRoom(target: Target, thread: Thread): number {
  const size = attempt(() => freeStack(target, thread))?.size ?? Infinity;
  return Math.min(Math.max(size - Room.reserved, size / 2), Room.most);
}

/** Fails for code that would overflow the thread's stack, and tells whether the interpreter has seen it return. */
export function rehearse({ overlay, target, position }: Scope, thread: Thread, code: (by: Invoker) => void): boolean {
  try {
    code(createInterpreter(overlay, position.frame, { stackRoom: stackRoom(target, thread) }));
    return true;
  } catch (error) {
    if (error instanceof WouldOverflow) throw error;
    // The program can run what the interpreter cannot, even where that is for a bug of ours.
    reported(error);
    return false;
  }
}

/** To be set while the program is synchronized. It tells whether the thread has since used half of its free stack. */
export function setTripwire(target: Target, thread: Thread): () => boolean {
  const free = attempt(() => freeStack(target, thread));
  // On a stack this small, the runtime's own work would set it off.
  if (!free || free.size < 4 * Room.reserved) return () => false;
  const allowed = Math.min(
    Math.floor(free.size / 2),
    target.profile.assumes('slowUnwinding') ? deepestToUnwind : Infinity,
  );
  const address = offsetAddress(free.floor, free.size - allowed - tripwireSize);
  const blank = Buffer.alloc(tripwireSize);
  // Where the stack has not grown that far, it cannot be read.
  const isTouched = (): boolean => attempt(() => target.memory.read(address, tripwireSize))?.equals(blank) === false;
  if (isTouched()) target.live.controller.writeMemory(address, blank);
  return isTouched;
}
