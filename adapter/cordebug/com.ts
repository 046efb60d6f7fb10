import { RuntimeRefusal } from '../errors/runtime';
import { addon, type NativeArgument } from '../platform/addon';
import type { Address } from '../platform/memory';

/** An interface's GUID as it lies in memory: its first three groups are little-endian. */
export function interfaceId(text: string): Uint8Array {
  const bytes = Buffer.from(text.replaceAll('-', ''), 'hex');
  bytes.subarray(0, 4).reverse();
  bytes.subarray(4, 8).swap16();
  return bytes;
}

let explain: (result: number) => string | undefined = () => undefined;

/** For a host that knows better than the library why a call has failed. An engine has one program. */
export function explainRefusals(by: typeof explain): void {
  explain = by;
}

export function check(result: number): number {
  if (result < 0) throw new RuntimeRefusal(result, explain(result >>> 0));
  return result;
}

const UnknownSlot = { queryInterface: 0, addRef: 1, release: 2 };
export const enumeratorNext = 7;

// Calls are synchronous and never nest, so all of them share one buffer for their out parameter.
const out = new Uint32Array(new ArrayBuffer(8));
const outWord = (): number => (out[0] ?? 0) + (out[1] ?? 0) * 2 ** 32;

let callCounter: Int32Array = new Int32Array(1);

/** Has each call counted as it begins and as it returns, so that another thread can see one that never does. */
export function countCallsIn(counter: Int32Array): void {
  callCounter = counter;
}

/** One counted reference to a COM interface. The methods that return something pass its out parameter last. */
export class Com implements Disposable {
  constructor(private address: number) {}

  /** The same for two references to one interface of one object, as long as either is held. */
  get pointer(): number {
    return this.address;
  }

  /** The HRESULT, whatever it is. */
  attempt(slot: number, ...args: NativeArgument[]): number {
    Atomics.add(callCounter, 0, 1);
    try {
      return addon().callMethod(this.address, slot, ...args);
    } finally {
      Atomics.add(callCounter, 0, 1);
    }
  }

  call(slot: number, ...args: NativeArgument[]): number {
    return check(this.attempt(slot, ...args));
  }

  number(slot: number, ...args: NativeArgument[]): number {
    out.fill(0);
    this.call(slot, ...args, out);
    return outWord();
  }

  flag(slot: number, ...args: NativeArgument[]): boolean {
    return this.number(slot, ...args) !== 0;
  }

  addressFrom(slot: number, ...args: NativeArgument[]): Address {
    return this.number(slot, ...args) as Address;
  }

  object(slot: number, ...args: NativeArgument[]): Com {
    return new Com(this.number(slot, ...args));
  }

  /** For the methods that can succeed and give nothing. */
  optionalObject(slot: number, ...args: NativeArgument[]): Com | undefined {
    const pointer = this.number(slot, ...args);
    return pointer === 0 ? undefined : new Com(pointer);
  }

  /** The items of the enumerator of objects that this method returns. */
  objects(slot: number): Com[] {
    using enumerator = this.object(slot);
    const items: Com[] = [];
    const item = new BigUint64Array(1);
    while (enumerator.number(enumeratorNext, 1, item) === 1) items.push(new Com(Number(item[0])));
    return items;
  }

  /** For the methods that take a capacity, a place for the count and a buffer, after `args`. */
  list(slot: number, wordsEach: number, ...args: NativeArgument[]): Uint32Array {
    const count = new Uint32Array(1);
    this.call(slot, ...args, 0, count, 0);
    const items = new Uint32Array((count[0] ?? 0) * wordsEach);
    if (items.length > 0) this.call(slot, ...args, count[0] ?? 0, count, items);
    return items;
  }

  as(id: Uint8Array): Com {
    return this.object(UnknownSlot.queryInterface, id);
  }

  tryAs(id: Uint8Array): Com | undefined {
    return this.attempt(UnknownSlot.queryInterface, id, out) < 0 ? undefined : new Com(outWord());
  }

  /** Another reference, to be released on its own. */
  share(): Com {
    this.attempt(UnknownSlot.addRef);
    return new Com(this.address);
  }

  [Symbol.dispose](): void {
    if (this.address !== 0) this.attempt(UnknownSlot.release);
    this.address = 0;
  }
}

/** The base of the typed interfaces. */
export abstract class CorObject implements Disposable {
  constructor(readonly com: Com) {}

  get identity(): number {
    return this.com.pointer;
  }

  [Symbol.dispose](): void {
    this.com[Symbol.dispose]();
  }
}

export function disposeAll(items: Iterable<Disposable>): void {
  for (const item of items) item[Symbol.dispose]();
}

/** Lets `using` release a whole list. */
export function disposableList<T extends Disposable>(items: T[]): T[] & Disposable {
  return Object.assign(items, { [Symbol.dispose]: () => disposeAll(items) });
}

/** The text of a buffer that native code filled, up to its terminator. */
export function wideText(buffer: Buffer): string {
  return buffer.toString('utf16le').split('\0', 1)[0] ?? '';
}
