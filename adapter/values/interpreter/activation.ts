import { invalidCode } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import type { Home } from './heap';
import type { Machine } from './machine';
import type { Code, Handler, Routine } from './routine';
import { asAddress, type Slot } from './slots';
import { int32, type Storage, word } from './storage';

/** The value of `next` that ends a method, a finally block or a filter. */
export const finished = -1;

/** What starting a call gives: the result of an intrinsic, or IL that has yet to run. */
export type Started = Slot | undefined | Activation;

/** An interpreted stack frame. */
export class Activation {
  /** Its own part starts at `base`. What lies below is its callers'. */
  stack: Slot[];
  base: number;
  height: number;
  /** The index of the instruction after the one that is running. */
  next = 0;
  result: Slot | undefined = undefined;
  /** What each catch block that has been entered was given, for a `rethrow`. */
  caught: Map<Handler, Address> | undefined = undefined;
  readonly depth: number;
  /** The arguments, then the locals. */
  private readonly variables: (Slot | undefined)[];
  private homes: (Home | undefined)[] | undefined = undefined;
  private scratch: Address[] | undefined = undefined;

  constructor(
    readonly machine: Machine,
    readonly routine: Routine,
    readonly code: Code,
    args: readonly Slot[],
    readonly caller: Activation | undefined,
  ) {
    this.depth = (caller?.depth ?? 0) + 1;
    this.stack = caller?.stack ?? [];
    this.height = this.base = caller?.height ?? 0;
    this.variables = new Array<Slot | undefined>(args.length + code.localCount);
    for (let index = 0; index < args.length; index++) this.variables[index] = args[index];
  }

  /** Of an instance method of a class. */
  get receiver(): Address {
    return asAddress(this.variables[0] ?? 0);
  }

  push(slot: Slot): void {
    this.stack[this.height++] = slot;
  }

  /** Goes on with a call that one of its instructions has started. */
  proceed(started: Started): void {
    if (started instanceof Activation) this.machine.current = started;
    else if (started !== undefined) this.push(started);
  }

  pop(): Slot {
    const slot = this.height > this.base ? this.stack[--this.height] : undefined;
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
    const home = this.homes?.[variable];
    if (home) return storage.read(home.bytes, 0);
    const slot = this.variables[variable] ?? storage.zero;
    const fits = storage === word ? typeof slot === 'bigint' : storage === int32 && typeof slot === 'number';
    return fits ? slot : storage.fit(slot);
  }

  store(variable: number, storage: Storage, slot: Slot): void {
    const home = this.homes?.[variable];
    if (home) storage.write(home.bytes, 0, slot);
    else this.variables[variable] = slot;
  }

  addressOf(variable: number, storage: Storage): Address {
    this.homes ??= new Array<Home | undefined>(this.variables.length);
    const known = this.homes[variable];
    if (known) return known.address;
    const home = this.machine.heap.takeHome(storage.size);
    storage.write(home.bytes, 0, this.variables[variable] ?? storage.zero);
    this.homes[variable] = home;
    return home.address;
  }

  /** Gives these bytes an address until the call returns. */
  reserve(bytes: Buffer): Address {
    this.machine.budget.spend(8);
    const address = this.machine.overlay.allocate(undefined, bytes);
    (this.scratch ??= []).push(address);
    return address;
  }

  end(): void {
    const { homes, scratch, machine } = this;
    this.homes = this.scratch = undefined;
    if (homes) for (const home of homes) if (home) machine.heap.returnHome(home);
    if (scratch) for (const address of scratch) machine.overlay.blocks.release(address);
  }
}
