// The System V calling convention for x64.
import { type CallingConvention, integer, vector } from '../processor';
import { isMispassedByFuncEval } from './func-eval';

const [rax, rcx, rdx] = [integer(0), integer(1), integer(2)];

const wordSize = 8;

/** rbx, rbp and r12 to r15. No vector register survives a call. */
const calleeSaved = new Set([3, 5, 12, 13, 14, 15]);

export const systemV: CallingConvention = {
  typeIdArguments: (id) => [id, 0],
  isCalleeSaved: ({ bank, index }) => bank === 'integer' && calleeSaved.has(index),
  resultRegisters: [rax, rdx, vector(0), vector(1)],
  // Each word goes into the next vector register if it has only floats, and else into the next integer one.
  structResultParts(size, fields) {
    if (size > 2 * wordSize) return 'buffer';
    const free = { integer: [rax, rdx], vector: [vector(0), vector(1)] };
    const parts = (size > wordSize ? [0, wordSize] : [0]).map((start) => {
      const within = fields.filter(({ offset }) => start <= offset && offset < start + wordSize);
      const register =
        within.length > 0 ? free[within.every(({ isFloat }) => isFloat) ? 'vector' : 'integer'].shift() : undefined;
      return register && { register, size: Math.min(wordSize, size - start) };
    });
    return parts.every((part) => part !== undefined) ? parts : undefined;
  },
  largestResultInRegisters: 16,
  resultBufferRegister: rax,
  continuationRegister: rcx,
  isMispassedByFuncEval,
};
