import { type ContextLayout, ContextRegisters } from '../context';
import { integer } from '../processor';

export const stackPointer = integer(4);
export const framePointer = integer(5);

const layout: ContextLayout = {
  size: 1232,
  flags: { offset: 0x30, value: 0x10000b },
  instruction: 0xf8,
  stackPointer,
  framePointer,
  banks: { integer: { start: 0x78, size: 8 }, vector: { start: 0x1a0, size: 16 } },
  registersInBank: 16,
};
const eflags = 0x44;
const trapFlag = 0x100;

export class X64Registers extends ContextRegisters {
  constructor(fill: (context: Buffer) => void) {
    super(layout, fill);
  }

  get isSingleStepping(): boolean {
    return (this.context.readUInt32LE(eflags) & trapFlag) !== 0;
  }
}
