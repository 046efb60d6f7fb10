import type { Address } from '../memory';
import { integer, type Register, type Registers } from '../processor';

export const stackPointer = integer(4);
export const framePointer = integer(5);

// The runtime's CONTEXT for x64.
const Context = { size: 1232, flags: 0x30, eflags: 0x44, rip: 0xf8 };
const banks = { integer: { start: 0x78, size: 8 }, vector: { start: 0x1a0, size: 16 } };
const trapFlag = 0x100;
const registersInBank = 16;
const controlIntegersAndVectors = 0x10000b;

export class X64Registers implements Registers {
  private readonly context = Buffer.alloc(Context.size);

  constructor(fill: (context: Buffer) => void) {
    this.context.writeUInt32LE(controlIntegersAndVectors, Context.flags);
    fill(this.context);
  }

  get instruction(): Address {
    return Number(this.context.readBigUInt64LE(Context.rip)) as Address;
  }

  get isSingleStepping(): boolean {
    return (this.context.readUInt32LE(Context.eflags) & trapFlag) !== 0;
  }

  get stackPointer(): Address {
    return this.addressIn(stackPointer);
  }

  get framePointer(): Address {
    return this.addressIn(framePointer);
  }

  bytesOf({ bank, index }: Register): Buffer | undefined {
    const { start, size } = banks[bank];
    return index < registersInBank
      ? this.context.subarray(start + index * size, start + (index + 1) * size)
      : undefined;
  }

  addressIn({ index }: Register): Address {
    return Number(this.context.readBigUInt64LE(banks.integer.start + index * banks.integer.size)) as Address;
  }

  holds(address: Address): boolean {
    return Array.from({ length: registersInBank }, (_, index) => this.addressIn(integer(index))).includes(address);
  }
}
