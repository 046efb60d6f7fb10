// One thread runs many calls of an async method, and one call runs on many threads. So a call is known by an object: its
// state machine where that is a class, and otherwise the box that the machine moves into when it is first suspended.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import { type Address, addressIn } from '../../target/memory';
import type { Target } from '../../target/target';
import { Overlay } from '../../values/overlay';
import { Snapshot } from '../../values/snapshot';
import { receiverOf } from '../../values/variables';
import { asAsyncCall, type AsyncCall, objectOf } from '../stacks/waiters';

/** Nothing where optimized code has lost its `this`. */
export function asyncCallOf(target: Target, frame: Frame): AsyncCall | undefined {
  return attempt(() => {
    const receiver = receiverOf(new Overlay(target), frame);
    // Following it now makes it fail now, if it is going to.
    return receiver?.place.location && asAsyncCall(receiver);
  });
}

export class CallIdentity implements Disposable {
  private object: Snapshot | undefined;
  /** A struct machine that is still in the frame of the method that started it. */
  private unboxed: { call: AsyncCall; address: Address } | undefined;

  constructor(
    private readonly target: Target,
    call: AsyncCall | undefined,
  ) {
    if (!call || this.keep(call)) return;
    const { address } = call.machine.place;
    const machine = new Overlay(target).root(call.type, () => ({ address }));
    this.unboxed = { call: { ...call, machine }, address };
  }

  /** Whether the call will have to be known by a box that it does not have yet. */
  get awaitsBox(): boolean {
    return this.unboxed !== undefined;
  }

  /** Takes up the box, if there is one by now. This must happen before the starting method returns. */
  settle(): void {
    if (this.unboxed && this.keep(this.unboxed.call)) this.unboxed = undefined;
  }

  /** Nothing where that cannot be known. */
  isRunBy(frame: Frame): boolean | undefined {
    const call = asyncCallOf(this.target, frame);
    if (!call) return undefined;
    if (this.unboxed && call.machine.place.address === this.unboxed.address) return true;
    this.settle();
    if (!this.object) return this.unboxed ? false : undefined;
    return objectOf(call)?.objectAddress === addressIn(this.object.current());
  }

  [Symbol.dispose](): void {
    this.object?.[Symbol.dispose]();
  }

  private keep(call: AsyncCall): boolean {
    const object = objectOf(call);
    if (object) this.object = new Snapshot(this.target, object.type, object.bytes());
    return object !== undefined;
  }
}
