// The recorded calls that each thread is in. A walk of the real stack costs several times as much as a hit, so these are
// kept by frame pointers: a call that lies as deep as a new one, or deeper, is over.
import type { Registers } from '../../platform/processor';
import { handlersOf } from '../../target/instructions';
import type { Address } from '../../target/memory';
import type { Thread } from '../../target/thread';
import type { Call } from './call';

export interface Activation {
  readonly call: Call;
  readonly framePointer: Address;
  /** Notes what the call, or this run of it, has given. */
  readonly onLeave: (registers: Registers, thread: Thread) => void;
  /** An exception is on its way through it. */
  isUnwinding?: boolean;
}

const hasFinally = ({ call: { method } }: Activation): boolean =>
  handlersOf(method.chosen.module, method.chosen.body).some(({ kind }) => kind === 'finally' || kind === 'fault');

export class CallStacks {
  private readonly stacks = new Map<number, Activation[]>();

  /** The outermost comes first. */
  of({ id }: Thread): Activation[] {
    const stack = this.stacks.get(id) ?? [];
    this.stacks.set(id, stack);
    return stack;
  }

  /** The call that has made one whose frame is here. */
  callerAt(thread: Thread, framePointer: Address): Call | undefined {
    const stack = this.of(thread);
    for (
      let last = stack.at(-1);
      last && (last.framePointer <= framePointer || this.isUnwound(thread, last));
      last = stack.at(-1)
    )
      stack.pop();
    return stack.at(-1)?.call;
  }

  /** Takes off the one that has this frame, with any that an exception has left. */
  pop(thread: Thread, method: Call['method'], framePointer: Address): Activation | undefined {
    const stack = this.of(thread);
    const index = stack.findLastIndex((each) => each.framePointer === framePointer && each.call.method === method);
    return index < 0 ? undefined : stack.splice(index)[0];
  }

  /** Gives the calls that it has taken off. */
  remove(method: Call['method']): Call[] {
    return [...this.stacks].flatMap(([id, stack]) => {
      this.stacks.set(
        id,
        stack.filter(({ call }) => call.method !== method),
      );
      return stack.flatMap(({ call }) => (call.method === method ? call : []));
    });
  }

  threadExited(threadId: number): void {
    this.stacks.delete(threadId);
  }

  /** Catch and finally blocks run on top of the frames that the exception has left, so only the real stack can tell. */
  private isUnwound(thread: Thread, activation: Activation): boolean {
    if (!activation.isUnwinding) return false;
    const { top } = thread;
    if (!top || !hasFinally(activation)) return true;
    const bodies = new Set(this.of(thread).map(({ call }) => call.method.chosen.body));
    for (const { definition } of thread.callersOf(top)) {
      if (bodies.has(definition)) return definition !== activation.call.method.chosen.body;
    }
    return true;
  }
}
