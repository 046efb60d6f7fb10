// The debugger's own memory. It lies beyond every address that a program can have, and each block takes one stride of
// it, so a block's number is in its address and a stray pointer never leads from one block into the next.
import { unreadableMemory } from '../errors/runtime';
import type { Address, Memory } from '../target/memory';
import type { Type } from '../target/types/type';

const firstAddress = 2 ** 48;
const stride = 2 ** 28;

/** The unit in which an overlay copies the program's memory. */
export const pageSize = 256;

/** A block, or a copy of a page or a block. Only its writer changes it in place. */
export interface Segment {
  readonly bytes: Buffer;
  readonly writer: object | undefined;
}

export interface Block extends Segment {
  /** Nothing for what is not an object, such as a local variable. */
  readonly type: Type | undefined;
  /** Whether some overlay has a copy of it. */
  isPatched: boolean;
}

export const isBlockAddress = (address: number): boolean => address >= firstAddress;

export function segmentStart(address: Address): Address {
  const start = isBlockAddress(address)
    ? Math.floor(address / stride) * stride
    : Math.floor(address / pageSize) * pageSize;
  return start as Address;
}

const numberOf = (address: Address): number => Math.floor((address - firstAddress) / stride);

/** The blocks of an overlay and all its children. */
export class Blocks {
  private readonly blocks: (Block | undefined)[] = [];
  private readonly vacant: number[] = [];
  private readonly named = new Map<string, unknown>();
  private namedIn = -1;

  constructor(private readonly memory: Memory) {}

  get count(): number {
    return this.blocks.length - this.vacant.length;
  }

  add(block: Block): Address {
    const number = this.vacant.pop() ?? this.blocks.length;
    this.blocks[number] = block;
    return (firstAddress + number * stride) as Address;
  }

  /** The block that starts at this address, which may be any number. */
  find(address: Address): Block | undefined {
    return isBlockAddress(address) && address === segmentStart(address) ? this.blocks[numberOf(address)] : undefined;
  }

  at(address: Address): Block {
    const block = this.blocks[numberOf(address)];
    if (!block) throw unreadableMemory(address);
    return block;
  }

  release(address: Address): void {
    this.blocks[numberOf(address)] = undefined;
    this.vacant.push(numberOf(address));
  }

  /** Computes a value once for `name`, and shares it among all overlays until the program runs. */
  once<Fact = Address>(name: string, find: () => Fact): Fact {
    if (this.namedIn !== this.memory.epoch) this.named.clear();
    this.namedIn = this.memory.epoch;
    if (!this.named.has(name)) this.named.set(name, find());
    return this.named.get(name) as Fact;
  }

  /** A block that nobody changes in place: each overlay that writes to it gets a copy. */
  addShared(bytes: Buffer, type?: Type): Address {
    return this.add({ type, bytes, writer: undefined, isPatched: false });
  }
}
