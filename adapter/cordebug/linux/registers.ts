import type { Address } from '../addon';

/** `index` is its number in machine code. */
export interface Register {
  readonly bank: 'integer' | 'vector';
  readonly index: number;
}

export const stackPointer: Register = { bank: 'integer', index: 4 };
export const framePointer: Register = { bank: 'integer', index: 5 };

/** rbx, rbp and r12 to r15. No vector register survives a call. */
const calleeSaved = new Set([3, 5, 12, 13, 14, 15]);
export const survivesCalls = ({ bank, index }: Register): boolean => bank === 'integer' && calleeSaved.has(index);

// The runtime's CONTEXT for x64.
const Context = { size: 1232, flags: 0x30, eflags: 0x44, rip: 0xf8 };
const banks = { integer: { start: 0x78, size: 8 }, vector: { start: 0x1a0, size: 16 } };
const trapFlag = 0x100;
const registersInBank = 16;
const controlIntegersAndVectors = 0x10000b;

export class Registers {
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

  /** None for the registers of the processor's extensions, which the runtime does not report. */
  bytesOf({ bank, index }: Register): Buffer | undefined {
    const { start, size } = banks[bank];
    return index < registersInBank
      ? this.context.subarray(start + index * size, start + (index + 1) * size)
      : undefined;
  }

  /** For an integer register. */
  addressIn({ index }: Register): Address {
    return Number(this.context.readBigUInt64LE(banks.integer.start + index * banks.integer.size)) as Address;
  }
}
