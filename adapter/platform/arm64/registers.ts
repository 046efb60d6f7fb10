import { type ContextLayout, ContextRegisters } from '../context';
import { integer, type Register } from '../processor';

export const framePointer = integer(29);
export const linkRegister = integer(30);
/** In an instruction, this number can also stand for zero. */
export const stackPointer = integer(31);

const layout: ContextLayout = {
  size: 912,
  flags: { offset: 0, value: 0x400007 },
  instruction: 0x108,
  stackPointer,
  framePointer,
  banks: { integer: { start: 8, size: 8 }, vector: { start: 0x110, size: 16 } },
  registersInBank: 32,
};

export class Arm64Registers extends ContextRegisters {
  /** There is no trap flag to see: the runtime emulates a single step, and keeps its state to itself. */
  readonly isSingleStepping = false;

  constructor(fill: (context: Buffer) => void) {
    super(layout, fill);
  }

  /**
   * Unless the thread was halted in managed code, the runtime knows only the frame and stack pointers and the instruction
   * of each frame. It leaves the others at zero.
   */
  override bytesOf(register: Register): Buffer | undefined {
    const { start, size } = layout.banks.integer;
    const isComplete = this.context.subarray(start, start + framePointer.index * size).some((byte) => byte !== 0);
    return isComplete ? super.bytesOf(register) : undefined;
  }
}
