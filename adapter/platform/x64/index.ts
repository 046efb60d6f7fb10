import type { ByVersion } from '../../runtime/profile';
import { type Address, wordIn } from '../memory';
import { integer, type Processor, vector } from '../processor';
import { mayBranchTo } from './displaced';
import { hitFilters } from './hit-filters';
import { decode, decodeFirst, longestInstruction } from './instructions';
import { effectsOf } from './prologue';
import { framePointer, stackPointer, X64Registers } from './registers';

/** In a variable's home: the first vector register, and the stack pointer as the prologue leaves it. */
const registerNumbers: ByVersion<Record<'firstVector' | 'settledStack', number>> = {
  8: { firstVector: 16, settledStack: 17 },
  10: { firstVector: 32, settledStack: 17 },
  11: { firstVector: 16, settledStack: 33 },
};

/**
 * How a body for on-stack replacement starts: `mov rax, [rbp]` and `push rax` link its frame past the one that it
 * replaces. On .NET 11 another `push rax` comes first.
 */
const replacementStarts: ByVersion<string> = { 8: '488b450050', 11: '50488b450050' };

const returnAddressSize = 8;
const displacementSize = 4;
const largestVector = 64;

/** `call` puts the return address just below the caller's stack pointer, and `ret` leaves it there. */
const isAtReturnAddress: Processor['hasJustReturned'] = ({ instruction, stackPointer }, read) =>
  wordIn(read((stackPointer - returnAddressSize) as Address, returnAddressSize)) === instruction;

export const x64: Processor = {
  readRegisters: (fill) => new X64Registers(fill),
  hasJustReturned: isAtReturnAddress,
  mayBranchTo,
  mayBeInCall: isAtReturnAddress,
  frameAddress: (_, end) => end,
  endOfLocals: ({ framePointer }) => framePointer,

  saturatesConversions: false,

  longestInstruction,
  longestEpilogue: 64,
  decode,
  prologueEffects: (code, length, profile) =>
    code.toString('hex').startsWith(profile.pick(replacementStarts)) ? undefined : effectsOf(code.subarray(0, length)),

  // The runtime copies as many bytes as any instruction can have, and points the displacement right behind them.
  displacedInstruction: {
    fixedOperandOf: (code) => decodeFirst(code)?.fixedOperand,
    isCopyOf: (original, copy) => copy.filter((byte, index) => byte !== original[index]).length <= displacementSize,
    operand: { offset: longestInstruction, largest: largestVector },
  },

  hitFilters,

  jitRegister(number, profile) {
    const { firstVector } = profile.pick(registerNumbers);
    return number < firstVector ? integer(number) : vector(number - firstVector);
  },
  jitStackBase(number, profile) {
    if (number === framePointer.index) return 'frame';
    if (number === stackPointer.index) return 'entry';
    return number === profile.pick(registerNumbers).settledStack ? 'stack' : undefined;
  },
};
