import type { RuntimeProfile } from '../runtime/profile';
import type { NativeArgument } from './addon';
import type { FilterCompiler } from './hit-filter';
import type { Address } from './memory';

/** `index` is its number in machine code. */
export interface Register {
  readonly bank: 'integer' | 'vector';
  readonly index: number;
}

export const integer = (index: number): Register => ({ bank: 'integer', index });
export const vector = (index: number): Register => ({ bank: 'vector', index });

export const isSameRegister = (one: Register, other: Register): boolean =>
  one.bank === other.bank && one.index === other.index;

/** The registers of a thread or a frame. */
export interface Registers {
  readonly instruction: Address;
  readonly stackPointer: Address;
  readonly framePointer: Address;
  readonly isSingleStepping: boolean;
  /** Nothing for a register that the runtime does not report, such as those of the processor's extensions. */
  bytesOf(register: Register): Buffer | undefined;
  /** For an integer register. */
  addressIn(register: Register): Address;
  /** Whether any integer register has this value. */
  holds(address: Address): boolean;
}

/** A register's low bytes. */
export interface RegisterPart {
  register: Register;
  size: number;
}

/** A number or a reference in a struct, however deeply it is nested. */
export interface StructField {
  offset: number;
  size: number;
  isFloat: boolean;
}

/** A move of such bytes to the frame. */
export interface FrameStore extends RegisterPart {
  /** From the frame pointer. */
  distance: number;
}

export interface MachineInstruction {
  /** The offset of the one after it. */
  next: number;
  isCall: boolean;
  store?: FrameStore;
  /**
   * For a call, where there is no `resultBufferRegister`: the buffer that the code before it passes for the result.
   * It lies this far from the frame pointer, or its address does.
   */
  resultBuffer?: { distance: number; isIndirect: boolean };
  /** The offset of the memory that it reads or writes, if it addresses that relative to the instruction pointer. */
  fixedOperand?: number;
}

export interface PrologueEffects {
  /** How far it has lowered the stack pointer. */
  pushed: number;
  overwritten: Register[];
}

/** `entry` is the stack pointer as the method was called, and `stack` as its prologue leaves it. */
export type StackBase = 'entry' | 'stack' | 'frame';

type Read = (address: Address, size: number) => Buffer;

/** The instruction set, as far as the JIT's code needs to be understood. */
export interface Processor {
  /** `fill` has the runtime write its CONTEXT structure into the buffer. */
  readRegisters(fill: (context: Buffer) => void): Registers;
  /** For a thread at a return address: whether it has come from the call, and not by a branch. */
  hasJustReturned(registers: Registers, read: Read): boolean;
  /** For a whole compiled body. It is there where `hasJustReturned` can miss, as Windows writes below the stack pointer. */
  mayBranchTo?(code: Buffer, offset: number): boolean;
  /** Whether `instruction` may be the return address of a call that the frame is in, or has just come back from. */
  mayBeInCall(registers: Registers, read: Read): boolean;
  /** The low end of a frame, from the range that ICorDebug gives for it. It is lower than that of the frame's caller. */
  frameAddress(start: Address, end: Address): Address;
  /** For a frame that has a frame pointer. Its locals lie between the stack pointer and this. */
  endOfLocals(registers: Registers, read: Read): Address;

  /** Whether a floating-point number out of a signed integer's range converts to the nearest end, or else to the least. */
  readonly saturatesConversions: boolean;

  /** In bytes. */
  readonly longestInstruction: number;
  /** In bytes: an upper bound for the epilogue of a method or a funclet. */
  readonly longestEpilogue: number;
  /** Nothing unless all of it is understood: a breakpoint inside an instruction would corrupt the program. */
  decode(code: Buffer): MachineInstruction[] | undefined;
  /**
   * The effects of running the first `length` bytes of a method. `code` has no fewer than `longestInstruction`.
   * Nothing if they are not understood, or if the method may not be entered by a call, which takes a loop.
   */
  prologueEffects(code: Buffer, length: number, profile: RuntimeProfile, hasLoop: boolean): PrologueEffects | undefined;

  /**
   * To pass a breakpoint, the runtime has a thread run a copy of the instruction under it, which all threads share.
   * Nothing where each thread makes its own at every pass, as on arm64.
   */
  readonly displacedInstruction?: {
    /** The `fixedOperand` of the first instruction in `code`. */
    fixedOperandOf(code: Buffer): number | undefined;
    /** Whether `copy` is such a copy. Both have `longestInstruction` bytes. */
    isCopyOf(original: Buffer, copy: Buffer): boolean;
    /** Where, from the copy's start, the runtime puts a copy of the fixed operand, and the most bytes that it has. */
    readonly operand: { offset: number; largest: number };
  };

  /** Nothing where conditions can be tested only outside the program. */
  readonly hitFilters?: FilterCompiler;

  /** The register that a number in the JIT's variable homes stands for. */
  jitRegister(number: number, profile: RuntimeProfile): Register;
  /** The same, for the register that a home on the stack counts from. */
  jitStackBase(number: number, profile: RuntimeProfile): StackBase | undefined;
}

/** The system's calling convention on this processor, which managed code follows too. */
export interface CallingConvention {
  /** The native arguments that pass a COR_TYPEID by value. It has two words, of which the second is 0. */
  typeIdArguments(id: number): NativeArgument[];
  isCalleeSaved(register: Register): boolean;
  /**
   * Where the JIT does not name all the registers in which a struct is passed, this gives them by the first. None if
   * they do not hold the struct itself. `floatSize` is that of its first field, if that is a float or a double.
   */
  structArgumentParts?(first: Register, size: number, floatSize: number | undefined): RegisterPart[];
  /** Whether the caller passes the address of a copy, for a struct argument of this size. */
  isPassedByAddress?(structSize: number): boolean;
  /** Those in which a struct can be returned. */
  readonly resultRegisters: readonly Register[];
  /** Those that hold a struct with these aligned fields as it is returned. Nothing where that is not known. */
  structResultParts(size: number, fields: StructField[]): RegisterPart[] | 'buffer' | undefined;
  /** In bytes. A larger struct is returned in a buffer of the caller's. */
  readonly largestResultInRegisters: number;
  /** Has the address of that buffer after the call, if any register has. */
  readonly resultBufferRegister?: Register;
  /** At the epilogue of a runtime-async method: has its continuation if it is suspending, and 0 if it has its result. */
  readonly continuationRegister: Register;
  /** Whether a func-eval gives a method the address of a struct of this size, in place of its contents. */
  isMispassedByFuncEval(structSize: number): boolean;
}
