// The System V calling convention for x64.
import { type CallingConvention, integer, vector } from '../processor';
import { isMispassedByFuncEval } from './func-eval';

const [rax, rcx, rdx] = [integer(0), integer(1), integer(2)];

/** rbx, rbp and r12 to r15. No vector register survives a call. */
const calleeSaved = new Set([3, 5, 12, 13, 14, 15]);

export const systemV: CallingConvention = {
  typeIdArguments: (id) => [id, 0],
  isCalleeSaved: ({ bank, index }) => bank === 'integer' && calleeSaved.has(index),
  resultRegisters: [rax, rdx, vector(0), vector(1)],
  largestResultInRegisters: 16,
  resultBufferRegister: rax,
  continuationRegister: rcx,
  isMispassedByFuncEval,
};
