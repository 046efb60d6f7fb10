import { type Address, wordIn } from './memory';
import { integer, type Register, type Registers } from './processor';

/** Where the runtime's CONTEXT has what, for one processor. */
export interface ContextLayout {
  size: number;
  /** The field that asks for the control, integer and vector registers, and its value. */
  flags: { offset: number; value: number };
  instruction: number;
  stackPointer: Register;
  framePointer: Register;
  banks: Record<Register['bank'], { start: number; size: number }>;
  registersInBank: number;
}

export abstract class ContextRegisters implements Registers {
  abstract readonly isSingleStepping: boolean;
  protected readonly context: Buffer;

  constructor(
    private readonly layout: ContextLayout,
    fill: (context: Buffer) => void,
  ) {
    this.context = Buffer.alloc(layout.size);
    this.context.writeUInt32LE(layout.flags.value, layout.flags.offset);
    fill(this.context);
  }

  get instruction(): Address {
    return wordIn(this.context, this.layout.instruction) as Address;
  }

  get stackPointer(): Address {
    return this.addressIn(this.layout.stackPointer);
  }

  get framePointer(): Address {
    return this.addressIn(this.layout.framePointer);
  }

  bytesOf({ bank, index }: Register): Buffer | undefined {
    const { start, size } = this.layout.banks[bank];
    if (index >= this.layout.registersInBank) return undefined;
    return this.context.subarray(start + index * size, start + (index + 1) * size);
  }

  addressIn({ index }: Register): Address {
    const { start, size } = this.layout.banks.integer;
    return wordIn(this.context, start + index * size) as Address;
  }

  holds(address: Address): boolean {
    const length = this.layout.registersInBank;
    return Array.from({ length }, (_, index) => this.addressIn(integer(index))).includes(address);
  }
}
