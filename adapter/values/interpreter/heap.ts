import { type Address, offsetAddress } from '../../target/memory';
import type { Type } from '../../target/types/type';
import { segmentStart } from '../blocks';
import type { Machine } from './machine';
import { asAddress, asInt, type Slot } from './slots';
import { addressAt, bytesOf, int32, type Storage, word } from './storage';

/** The runtime takes a fault below this address for the use of a null reference. */
const nullPage = 4096;

/** Where a variable lives once its address has been taken. */
export interface Home {
  readonly address: Address;
  readonly bytes: Buffer;
}

const slabSize = 8192;
/** Up to this size a loop is quicker than a native copy. */
const shortCopy = 128;

/** Memory as interpreted code reads, writes and allocates it. */
export class Heap {
  private readonly allocated: Address[] = [];
  /** By size. Making a buffer takes as long as ten steps, and calls need the same sizes again and again. */
  private readonly spareBytes = new Map<number, Buffer[]>();
  private slab: ArrayBuffer | undefined;
  private slabUsed = 0;

  constructor(private readonly machine: Machine) {}

  nonNull(address: Address): Address {
    if (address >= 0 && address < nullPage) throw this.machine.raising('NullReferenceException');
    return address;
  }

  load(storage: Storage, address: Address): Slot {
    const { overlay } = this.machine;
    const segment = overlay.segmentAt(this.nonNull(address));
    const offset = address - segmentStart(address);
    if (offset + storage.size <= segment.length) return storage.read(segment, offset);
    return storage.read(this.read(address, storage.size), 0);
  }

  store(storage: Storage, address: Address, slot: Slot): void {
    const segment = this.machine.overlay.writableSegmentAt(this.nonNull(address));
    const offset = address - segmentStart(address);
    this.machine.effects?.write(address, storage.size);
    if (offset + storage.size <= segment.length) storage.write(segment, offset, slot);
    else this.write(address, bytesOf(storage, slot));
  }

  loadInt(address: Address, offset = 0): number {
    return asInt(this.load(int32, offsetAddress(address, offset)));
  }

  loadAddress(address: Address, offset = 0): Address {
    const at = offsetAddress(address, offset);
    const segment = this.machine.overlay.segmentAt(this.nonNull(at));
    const within = at - segmentStart(at);
    return within + word.size <= segment.length
      ? (addressAt(segment, within) as Address)
      : asAddress(this.load(word, at));
  }

  /** The bytes are valid only until the next write. */
  read(address: Address, size: number): Buffer {
    this.machine.budget.touch(size);
    return size === 0 ? Buffer.alloc(0) : this.machine.overlay.read(this.nonNull(address), size);
  }

  write(address: Address, bytes: Buffer): void {
    this.machine.budget.touch(bytes.length);
    if (bytes.length === 0) return;
    this.machine.overlay.write(this.nonNull(address), bytes);
    this.machine.effects?.write(address, bytes.length);
  }

  copy(to: Address, from: Address, size: number): void {
    const { overlay, effects, budget } = this.machine;
    const [source, target] = [from - segmentStart(from), to - segmentStart(to)];
    const isShort = size > 0 && size <= shortCopy && segmentStart(from) !== segmentStart(to);
    const bytes = isShort ? overlay.segmentAt(this.nonNull(from)) : undefined;
    const segment = bytes && source + size <= bytes.length ? overlay.writableSegmentAt(this.nonNull(to)) : undefined;
    if (!bytes || !segment || target + size > segment.length) return this.write(to, Buffer.from(this.read(from, size)));
    budget.spend(2);
    for (let at = 0; at < size; at++) segment[target + at] = bytes[source + at] ?? 0;
    effects?.write(to, size);
  }

  fill(address: Address, size: number, byte = 0): void {
    this.machine.budget.touch(size);
    this.write(address, Buffer.alloc(size, byte));
  }

  /** Zeroed. With a type it is an object. */
  allocate(size: number, type?: Type): Address {
    this.machine.budget.allocate(size);
    const address = this.machine.overlay.allocate(type, this.zeroed(size));
    this.allocated.push(address);
    return address;
  }

  /** Gives the bytes an address while `use` runs. */
  lend<T>(bytes: Buffer, use: (address: Address) => T): T {
    const { overlay } = this.machine;
    const address = overlay.allocate(undefined, bytes);
    try {
      return use(address);
    } finally {
      overlay.blocks.release(address);
    }
  }

  /** Its bytes may be anything. */
  takeHome(size: number): Home {
    this.machine.budget.spend(2);
    const bytes = this.spareBytes.get(size)?.pop() ?? Buffer.allocUnsafe(size);
    return { address: this.machine.overlay.allocate(undefined, bytes), bytes };
  }

  returnHome({ address, bytes }: Home): void {
    this.machine.overlay.blocks.release(address);
    const spare = this.spareBytes.get(bytes.length);
    if (spare) spare.push(bytes);
    else this.spareBytes.set(bytes.length, [bytes]);
  }

  /** For when nothing that was allocated can be reached any more. */
  releaseAll(): void {
    for (const address of this.allocated.splice(0)) this.machine.overlay.blocks.release(address);
  }

  private zeroed(size: number): Buffer {
    // Most getters make a few objects at the most, which are not worth a slab.
    if (size > slabSize / 8 || this.allocated.length < 64) return Buffer.allocUnsafe(size).fill(0);
    if (!this.slab || this.slabUsed + size > slabSize) [this.slab, this.slabUsed] = [new ArrayBuffer(slabSize), 0];
    this.slabUsed += size;
    return Buffer.from(this.slab, this.slabUsed - size, size);
  }
}
