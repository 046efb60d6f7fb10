import type { ByVersion } from '../../runtime/profile';
import { type Address, wordIn } from '../memory';
import { integer, type Processor, vector } from '../processor';
import { instructionSize, isBreakpoint, isCall, wordsIn, writtenBy } from './encoding';
import { decode } from './instructions';
import { Arm64Registers, framePointer, linkRegister } from './registers';

/** In a variable's home. */
const firstVector: ByVersion<number> = { 8: 32, 11: 33 };

const wordSize = 8;
/** Taken for the size of a frame whose caller keeps no frame pointer. */
const page = 4096;
const largestFrame = 2 ** 20;

export const arm64: Processor = {
  readRegisters: (fill) => new Arm64Registers(fill),
  hasJustReturned: (registers) => registers.addressIn(linkRegister) === registers.instruction,
  // The link register is no guide, as the runtime does not always restore it when it unwinds its own frames.
  mayBeInCall: ({ instruction }, read) =>
    wordsIn(read((instruction - instructionSize) as Address, instructionSize)).some(
      (word) => isCall(word) || isBreakpoint(word),
    ),
  // The range ends at the caller's stack pointer. A call pushes nothing, so at a method's start it is empty.
  frameAddress: (start, end) => Math.min(start, end - wordSize) as Address,
  // The locals lie above the frame pointer, which points at the caller's.
  endOfLocals({ framePointer }, read) {
    const callers = wordIn(read(framePointer, wordSize));
    return (callers > framePointer && callers < framePointer + largestFrame ? callers : framePointer + page) as Address;
  },

  saturatesConversions: true,

  longestInstruction: instructionSize,
  longestEpilogue: 24 * instructionSize,
  decode,
  prologueEffects(code, length, _, hasLoop) {
    // A body for on-stack replacement starts like any other, but gets no arguments.
    if (hasLoop) return undefined;
    const written = wordsIn(code.subarray(0, length)).map(writtenBy);
    // No home counts from the stack pointer, so how far that has moved does not matter.
    return written.every((each) => each !== undefined) ? { pushed: 0, overwritten: written.flat() } : undefined;
  },

  jitRegister(number, profile) {
    const first = profile.pick(firstVector);
    return number < first ? integer(number) : vector(number - first);
  },
  jitStackBase: (number) => (number === framePointer.index ? 'frame' : undefined),
};
