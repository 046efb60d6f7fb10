import type { Address } from '../memory';
import { integer, type Register, type Registers } from '../processor';

export const framePointer = integer(29);
export const linkRegister = integer(30);
/** In an instruction, this number can also stand for zero. */
export const stackPointer = integer(31);

// The runtime's CONTEXT for arm64.
const Context = { size: 912, flags: 0, pc: 0x108 };
const banks = { integer: { start: 8, size: 8 }, vector: { start: 0x110, size: 16 } };
const registersInBank = 32;
const controlIntegersAndVectors = 0x400007;

export class Arm64Registers implements Registers {
  /** There is no trap flag to see: the runtime emulates a single step, and keeps its state to itself. */
  readonly isSingleStepping = false;
  private readonly context = Buffer.alloc(Context.size);

  constructor(fill: (context: Buffer) => void) {
    this.context.writeUInt32LE(controlIntegersAndVectors, Context.flags);
    fill(this.context);
  }

  get instruction(): Address {
    return Number(this.context.readBigUInt64LE(Context.pc)) as Address;
  }

  get stackPointer(): Address {
    return this.addressIn(stackPointer);
  }

  get framePointer(): Address {
    return this.addressIn(framePointer);
  }

  bytesOf({ bank, index }: Register): Buffer | undefined {
    const { start, size } = banks[bank];
    return index < registersInBank && this.isComplete
      ? this.context.subarray(start + index * size, start + (index + 1) * size)
      : undefined;
  }

  addressIn({ index }: Register): Address {
    return Number(this.context.readBigUInt64LE(banks.integer.start + index * banks.integer.size)) as Address;
  }

  holds(address: Address): boolean {
    return Array.from({ length: registersInBank }, (_, index) => this.addressIn(integer(index))).includes(address);
  }

  /**
   * Unless the thread was halted in managed code, the runtime knows only the frame and stack pointers and the instruction
   * of each frame. It leaves the others at zero.
   */
  private get isComplete(): boolean {
    const { start, size } = banks.integer;
    return this.context.subarray(start, start + framePointer.index * size).some((byte) => byte !== 0);
  }
}
