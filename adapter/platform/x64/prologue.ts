// The JIT says that each argument is where it was passed for as long as the prologue lasts, although the prologue moves
// the stack pointer and reuses those registers. This follows the few x64 instructions that prologues are made of.
import type { PrologueEffects, Register } from '../processor';
import { stackPointer } from './registers';

interface Form {
  /** Which field of its ModRM byte names what it writes. */
  writes?: 'reg' | 'rm';
  bank?: Register['bank'];
  immediate?: number;
}

const twoByte = 0x0f00;
const forms = new Map<number, Form>(
  (
    [
      // mov to r/m; mov, lea, movsxd, xor, movzx and movsx to a register
      [[0x88, 0x89], { writes: 'rm' }],
      [[0x8b, 0x8d, 0x63, 0x33, 0x0fb6, 0x0fb7, 0x0fbe, 0x0fbf], { writes: 'reg' }],
      // arithmetic with a constant, and mov of one
      [[0x83], { writes: 'rm', immediate: 1 }],
      [[0x81, 0xc7], { writes: 'rm', immediate: 4 }],
      // a long nop
      [[0x0f1f], {}],
      // the vector moves, xors and shuffles
      [[0x0f10, 0x0f14, 0x0f16, 0x0f28, 0x0f57, 0x0f6e, 0x0f6f, 0x0fef], { writes: 'reg', bank: 'vector' }],
      [[0x0fc6], { writes: 'reg', bank: 'vector', immediate: 1 }],
      [[0x0f11, 0x0f29, 0x0f7f, 0x0fd6], { writes: 'rm', bank: 'vector' }],
    ] satisfies [number[], Form][]
  ).flatMap(([opcodes, form]) => opcodes.map((opcode): [number, Form] => [opcode, form])),
);

const Opcode = { push: 0x50, jumpIfNotZero: 0x75, nop: 0x90, moveConstant: 0xb8, vzeroupper: 0x0f77 };
const subtract = 5;

/** `rex` has the bits W, R, X and B, from whichever prefix gave them. `next` is the offset after the opcode. */
function opcodeAt(code: Buffer, start: number): { opcode: number; rex: number; next: number } | undefined {
  let at = start;
  while ([0x66, 0xf2, 0xf3].includes(code[at] ?? 0)) at++;
  const [first = 0, second = 0] = code.subarray(at);
  const vectorPrefix = { 0xc5: 2, 0xc4: 3, 0x62: 4 }[first];
  if (vectorPrefix) {
    if (vectorPrefix > 2 && (second & 7) !== 1) return undefined;
    const rex = (~second >> 5) & (vectorPrefix > 2 ? 7 : 4);
    return { opcode: twoByte + (code[at + vectorPrefix] ?? 0), rex, next: at + vectorPrefix + 1 };
  }
  const rex = first >> 4 === 4 ? (code[at++] ?? 0) : 0;
  const opcode = code[at++] ?? 0;
  return opcode === 0x0f ? { opcode: twoByte + (code[at] ?? 0), rex, next: at + 1 } : { opcode, rex, next: at };
}

/** Of the ModRM byte at `at`, with the SIB byte and the displacement that may follow it. */
function operandLength(code: Buffer, at: number): number {
  const [modRm = 0, sib = 0] = code.subarray(at);
  const [mode, rm] = [modRm >> 6, modRm & 7];
  if (mode === 3) return 1;
  const hasSib = rm === 4;
  const displacement = mode === 1 ? 1 : mode === 2 || (hasSib ? sib & 7 : rm) === 5 ? 4 : 0;
  return 1 + Number(hasSib) + displacement;
}

/** Of running `code`, which starts a method. Nothing if it has an instruction that is not known here, such as a call. */
export function effectsOf(code: Buffer): PrologueEffects | undefined {
  const effects: PrologueEffects = { pushed: 0, overwritten: [] };
  let at = 0;
  while (at < code.length) {
    const next = follow(code, at, effects);
    if (next === undefined) return undefined;
    at = next;
  }
  return at === code.length ? effects : undefined;
}

/** Adds the effects of one instruction, and gives the offset of the next. */
function follow(code: Buffer, at: number, effects: PrologueEffects): number | undefined {
  const decoded = opcodeAt(code, at);
  if (!decoded) return undefined;
  const { opcode, rex, next } = decoded;
  const extended = (index: number, bit: number): number => (index & 7) + (rex & bit ? 8 : 0);
  if (opcode === Opcode.nop || opcode === Opcode.vzeroupper) return next;
  // It closes the loop that zeroes a large frame.
  if (opcode === Opcode.jumpIfNotZero) return next + 1;
  if ((opcode & ~7) === Opcode.push) {
    effects.pushed += 8;
    return next;
  }
  if ((opcode & ~7) === Opcode.moveConstant) {
    effects.overwritten.push({ bank: 'integer', index: extended(opcode, 1) });
    return next + (rex & 8 ? 8 : 4);
  }
  const form = forms.get(opcode);
  if (!form) return undefined;
  const { writes, bank = 'integer', immediate = 0 } = form;
  const modRm = code[next] ?? 0;
  const end = next + operandLength(code, next) + immediate;
  if (end > code.length) return undefined;
  if (!writes || (writes === 'rm' && modRm >> 6 !== 3)) return end;
  const index = writes === 'reg' ? extended(modRm >> 3, 4) : extended(modRm, 1);
  if (bank === 'vector' || index !== stackPointer.index) effects.overwritten.push({ bank, index });
  else if (immediate > 0 && ((modRm >> 3) & 7) === subtract)
    effects.pushed += code.readIntLE(end - immediate, immediate);
  else return undefined;
  return end;
}
