// The fields and classes of A64's instructions, each of which is one 32-bit word.
import { integer, type Register, vector } from '../processor';

export const instructionSize = 4;

export const wordsIn = (code: Buffer): number[] =>
  Array.from({ length: Math.floor(code.length / instructionSize) }, (_, index) =>
    code.readUInt32LE(index * instructionSize),
  );

export const field = (word: number, lowest: number, count: number): number => (word >>> lowest) & (2 ** count - 1);

export const matches = (word: number, mask: number, bits: number): boolean => (word & mask) >>> 0 === bits;

/** What an instruction computes, or what it loads or stores. */
export const destinationOf = (word: number): number => field(word, 0, 5);
/** Its first source, or the base of its address. */
export const baseOf = (word: number): number => field(word, 5, 5);

/** `bl` and `blr`. */
export const isCall = (word: number): boolean =>
  matches(word, 0xfc000000, 0x94000000) || matches(word, 0xfffffc1f, 0xd63f0000);

export const isBreakpoint = (word: number): boolean => matches(word, 0xffe0001f, 0xd4200000);

/** `b.cond`, hints such as `nop`, barriers, and `dc zva`. */
const writesNothing = (word: number): boolean =>
  matches(word, 0xff000010, 0x54000000) || matches(word, 0xffe00000, 0xd5000000);

/** Conversions and `fmov` between the banks, and `smov` and `umov`. */
const mayLeaveVectorBank = (word: number): boolean =>
  matches(word, 0x5f20fc00, 0x1e200000) || matches(word, 0xbfe0ec00, 0x0e002c00);

/** Every register that it may change. Nothing for a call or a jump, or for a class that is not known here. */
export function writtenBy(word: number): Register[] | undefined {
  const destination = destinationOf(word);
  const isOnIntegers = matches(word, 0x1c000000, 0x10000000) || matches(word, 0x0e000000, 0x0a000000);
  if (isOnIntegers) return [integer(destination)];
  if (matches(word, 0x0e000000, 0x0e000000))
    return [vector(destination), ...(mayLeaveVectorBank(word) ? [integer(destination)] : [])];
  return writesNothing(word) ? [] : writtenByTransfer(word);
}

/** For the loads and stores of one register, or of a pair. */
function writtenByTransfer(word: number): Register[] | undefined {
  const isPair = matches(word, 0x3a000000, 0x28000000);
  const hasScaledOffset = matches(word, 0x3b000000, 0x39000000);
  const hasShortOffset = matches(word, 0x3b200000, 0x38000000);
  const hasIndex = matches(word, 0x3b200c00, 0x38200800);
  if (!isPair && !hasScaledOffset && !hasShortOffset && !hasIndex) return undefined;
  const isVector = field(word, 26, 1) === 1;
  const isLoad = field(word, 22, isPair || isVector ? 1 : 2) !== 0;
  const loaded = isLoad ? [destinationOf(word), ...(isPair ? [field(word, 10, 5)] : [])] : [];
  const movesBase = isPair ? field(word, 23, 1) === 1 : hasShortOffset && field(word, 10, 1) === 1;
  return [...loaded.map(isVector ? vector : integer), ...(movesBase ? [integer(baseOf(word))] : [])];
}
