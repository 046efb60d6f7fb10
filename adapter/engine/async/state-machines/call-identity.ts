// One thread runs many calls of an async method, and one call runs on many threads. So a call is known by an object: its
// state machine where that is a class, and otherwise the box that the machine moves into when it is first suspended.
import type { Frame } from '../../../target/frame';
import { type Address, addressIn } from '../../../target/memory';
import type { Target } from '../../../target/target';
import { Overlay } from '../../../values/overlay';
import { Snapshot } from '../../../values/snapshot';
import type { MachineCall } from './call';

export class CallIdentity implements Disposable {
  private object: Snapshot | undefined;
  /** A struct machine that is still in the frame of the method that started it. */
  private unboxed: { call: MachineCall; address: Address } | undefined;

  constructor(
    private readonly target: Target,
    call: MachineCall | undefined,
    private readonly callIn: (frame: Frame) => MachineCall | undefined,
  ) {
    if (!call || this.keep(call)) return;
    const { address } = call.machine.place;
    const machine = new Overlay(target).root(call.type, () => ({ address }));
    this.unboxed = { call: call.through(machine), address };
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
    const call = this.callIn(frame);
    if (!call) return undefined;
    if (this.unboxed && call.machine.place.address === this.unboxed.address) return true;
    this.settle();
    if (!this.object) return this.unboxed ? false : undefined;
    return call.object?.objectAddress === addressIn(this.object.current());
  }

  [Symbol.dispose](): void {
    this.object?.[Symbol.dispose]();
  }

  private keep({ object }: MachineCall): boolean {
    if (object) this.object = new Snapshot(this.target, object.type, object.bytes());
    return object !== undefined;
  }
}
