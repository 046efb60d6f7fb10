import { type Address, offsetAddress } from '../../target/memory';
import type { Type } from '../../target/types/type';
import { segmentStart } from '../blocks';
import type { Machine } from './machine';
import { asAddress, asInt, type Slot } from './slots';
import { bytesOf, int32, type Storage, word } from './storage';

/** The runtime takes a fault below this address for the use of a null reference. */
const nullPage = 4096;

/** Memory as interpreted code reads, writes and allocates it. */
export class Heap {
  private readonly allocated: Address[] = [];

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
    return asAddress(this.load(word, offsetAddress(address, offset)));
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
    this.write(to, Buffer.from(this.read(from, size)));
  }

  fill(address: Address, size: number, byte = 0): void {
    this.machine.budget.touch(size);
    this.write(address, Buffer.alloc(size, byte));
  }

  /** Zeroed. With a type it is an object. */
  allocate(size: number, type?: Type): Address {
    this.machine.budget.allocate(size);
    const address = this.machine.overlay.allocate(type, Buffer.allocUnsafe(size).fill(0));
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

  /** For when nothing that was allocated can be reached any more. */
  releaseAll(): void {
    for (const address of this.allocated.splice(0)) this.machine.overlay.blocks.release(address);
  }
}
