import type { Address } from '../addon';

export interface Registers {
  instruction: Address;
  framePointer: Address;
}

// The runtime's CONTEXT for x64.
const Context = { size: 1232, flags: 0x30, rbp: 0xa0, rip: 0xf8 };
const controlAndIntegers = 0x100003;
const context = Buffer.alloc(Context.size);

export function readRegisters(fill: (context: Buffer) => void): Registers {
  context.writeUInt32LE(controlAndIntegers, Context.flags);
  fill(context);
  const at = (offset: number): Address => Number(context.readBigUInt64LE(offset)) as Address;
  return { instruction: at(Context.rip), framePointer: at(Context.rbp) };
}
