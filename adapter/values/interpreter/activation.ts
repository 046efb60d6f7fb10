import { invalidCode } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import type { Machine } from './machine';
import type { Code, Handler, Routine } from './routine';
import { asAddress, type Slot } from './slots';
import type { Storage } from './storage';

/** Where a variable lives once its address has been taken. */
interface Home {
  readonly address: Address;
  readonly bytes: Buffer;
}

/** The value of `next` that ends a method, a finally block or a filter. */
export const finished = -1;

/** What starting a call gives: the result of an intrinsic, or IL that has yet to run. */
export type Started = Slot | undefined | Activation;

/** An interpreted stack frame. */
export class Activation {
  stack: Slot[] = [];
  /** The index of the instruction after the one that is running. */
  next = 0;
  result: Slot | undefined = undefined;
  /** What each catch block that has been entered was given, for a `rethrow`. */
  caught: Map<Handler, Address> | undefined = undefined;
  readonly depth: number;
  private readonly homes: (Home | undefined)[] = [];
  private readonly scratch: Address[] = [];

  constructor(
    readonly machine: Machine,
    readonly routine: Routine,
    readonly code: Code,
    /** The arguments, then the locals. */
    private readonly variables: (Slot | undefined)[],
    readonly caller: Activation | undefined,
  ) {
    this.depth = (caller?.depth ?? 0) + 1;
  }

  /** Of an instance method of a class. */
  get receiver(): Address {
    return asAddress(this.variables[0] ?? 0);
  }

  push(slot: Slot): void {
    this.stack.push(slot);
  }

  /** Goes on with a call that one of its instructions has started. */
  proceed(started: Started): void {
    if (started instanceof Activation) this.machine.current = started;
    else if (started !== undefined) this.stack.push(started);
  }

  pop(): Slot {
    const slot = this.stack.pop();
    if (slot === undefined) throw invalidCode();
    return slot;
  }

  popAddress(): Address {
    return asAddress(this.pop());
  }

  /** In the order in which they were pushed. */
  popMany(count: number): Slot[] {
    const slots = new Array<Slot>(count);
    for (let index = count - 1; index >= 0; index--) slots[index] = this.pop();
    return slots;
  }

  load(variable: number, storage: Storage): Slot {
    const home = this.homes[variable];
    return home ? storage.read(home.bytes, 0) : storage.fit(this.variables[variable] ?? storage.zero);
  }

  store(variable: number, storage: Storage, slot: Slot): void {
    const home = this.homes[variable];
    if (home) storage.write(home.bytes, 0, slot);
    else this.variables[variable] = slot;
  }

  addressOf(variable: number, storage: Storage): Address {
    const known = this.homes[variable];
    if (known) return known.address;
    const bytes = Buffer.allocUnsafe(storage.size);
    storage.write(bytes, 0, this.variables[variable] ?? storage.zero);
    const address = this.reserve(bytes);
    this.homes[variable] = { address, bytes };
    return address;
  }

  /** Gives these bytes an address until the call returns. */
  reserve(bytes: Buffer): Address {
    this.machine.budget.spend(8);
    const address = this.machine.overlay.allocate(undefined, bytes);
    this.scratch.push(address);
    return address;
  }

  end(): void {
    for (const address of this.scratch) this.machine.overlay.blocks.release(address);
  }
}
