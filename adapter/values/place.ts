// A place is a root and a path from it. Its address is only a cache: the collector moves objects whenever the program
// runs, so after that the path is followed again.
import { noAddress, nullReference, outsideValue } from '../errors/values';
import { type Address, addressIn, type Location, type Memory, offsetAddress, pointerSize } from '../target/memory';
import type { Field } from '../target/types/type';

export class Place {
  private cached: Location | undefined;
  private cachedIn = -1;

  /** `find` is asked again whenever the program has run. */
  constructor(
    readonly memory: Memory,
    private readonly find: () => Location,
    /** The last reference on the path, if there is one. It is to an object, or else a `ref` or a pointer. */
    readonly holder?: { readonly place: Place; readonly isObject: boolean },
    /** The static field that it is, or lies in. */
    readonly inStatic?: Field,
  ) {}

  /** A copy that is not in memory: a constant, or a result. */
  static holding(memory: Memory, bytes: Buffer): Place {
    return new Place(memory, () => ({ bytes }));
  }

  /** For what the collector never moves, or for use before the program runs again. */
  static at(memory: Memory, address: Address): Place {
    return new Place(memory, () => ({ address }));
  }

  get location(): Location {
    if (!this.cached || this.cachedIn !== this.memory.epoch) {
      this.cached = this.find();
      this.cachedIn = this.memory.epoch;
    }
    return this.cached;
  }

  get address(): Address {
    const { location } = this;
    if ('bytes' in location) throw noAddress();
    return location.address;
  }

  read(size: number, offset = 0): Buffer {
    const { location } = this;
    if ('address' in location) return this.memory.read(offsetAddress(location.address, offset), size);
    if (offset < 0 || offset + size > location.bytes.length) throw outsideValue();
    return location.bytes.subarray(offset, offset + size);
  }

  /** The reference or pointer that is stored here. */
  readAddress(): Address {
    return addressIn(this.read(pointerSize));
  }

  /** The place this many bytes further on. */
  offset(offset: number | (() => number)): Place {
    const find = (): Location => {
      const { location } = this;
      const distance = typeof offset === 'number' ? offset : offset();
      if ('address' in location) return { address: offsetAddress(location.address, distance) };
      return { bytes: location.bytes.subarray(distance) };
    };
    return new Place(this.memory, find, this.holder, this.inStatic);
  }

  /** The place that the reference or pointer stored here leads to. */
  referent(isObject = true): Place {
    const find = (): Location => {
      const address = this.readAddress();
      if (address === 0) throw nullReference();
      return { address };
    };
    return new Place(this.memory, find, { place: this, isObject });
  }
}
