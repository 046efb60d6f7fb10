// As much of A64 as it takes to find the calls in the JIT's code, and where it puts their results.
import { type FrameStore, integer, isSameRegister, type MachineInstruction, vector } from '../processor';
import { baseOf, destinationOf, field, instructionSize, isCall, matches, wordsIn, writtenBy } from './encoding';
import { framePointer } from './registers';

/** The caller passes the address of a result's buffer in it, and does not get that back. */
const bufferRegister = integer(8);

/** `str`, `ldr` and their unscaled forms, for a place in the frame. */
function frameAccess(word: number): (FrameStore & { isLoad: boolean }) | undefined {
  const isScaled = matches(word, 0x3b000000, 0x39000000);
  if (baseOf(word) !== framePointer.index || !(isScaled || matches(word, 0x3b200c00, 0x38000000))) return undefined;
  const [isVector, isWideOrSigned] = [field(word, 26, 1) === 1, field(word, 23, 1) === 1];
  if (isWideOrSigned && !isVector) return undefined;
  const size = isWideOrSigned ? 16 : 2 ** field(word, 30, 2);
  return {
    register: (isVector ? vector : integer)(destinationOf(word)),
    size,
    distance: isScaled ? field(word, 10, 12) * size : (word << 11) >> 23,
    isLoad: field(word, 22, 1) === 1,
  };
}

/** What `add` or `sub` adds to the frame pointer. A distance too large for it is put in a register just before. */
function distanceAdded(word: number, previous: number): number | undefined {
  if (baseOf(word) !== framePointer.index) return undefined;
  if (matches(word, 0xbf800000, 0x91000000))
    return field(word, 10, 12) * (field(word, 22, 1) ? 4096 : 1) * (field(word, 30, 1) ? -1 : 1);
  const addsRegister = matches(word, 0xffe0fc00, 0x8b000000) && field(word, 16, 5) === destinationOf(previous);
  // `movz` and `movn`.
  if (!addsRegister || !matches(previous, 0xbfe00000, 0x92800000)) return undefined;
  return field(previous, 30, 1) ? field(previous, 5, 16) : ~field(previous, 5, 16);
}

function bufferSetBy(word: number, previous: number): MachineInstruction['resultBuffer'] {
  const added = distanceAdded(word, previous);
  if (added !== undefined) return { distance: added, isIndirect: false };
  const access = frameAccess(word);
  return access?.isLoad && access.size === 8 ? { distance: access.distance, isIndirect: true } : undefined;
}

export function decode(code: Buffer): MachineInstruction[] | undefined {
  if (code.length % instructionSize !== 0) return undefined;
  let buffer: MachineInstruction['resultBuffer'];
  return wordsIn(code).map((word, index, words) => {
    const next = (index + 1) * instructionSize;
    const access = frameAccess(word);
    const instruction = isCall(word)
      ? { next, isCall: true, resultBuffer: buffer }
      : { next, isCall: false, store: access?.isLoad === false ? access : undefined };
    const written = writtenBy(word);
    if (!written) buffer = undefined;
    else if (written.some((each) => isSameRegister(each, bufferRegister)))
      buffer = bufferSetBy(word, words[index - 1] ?? 0);
    return instruction;
  });
}
