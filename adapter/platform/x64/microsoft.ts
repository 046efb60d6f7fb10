// The calling convention of Windows for x64.
import { type CallingConvention, integer, vector } from '../processor';
import { isMispassedByFuncEval } from './func-eval';

const [rax, rcx] = [integer(0), integer(1)];

/** rbx, rbp, rsi, rdi and r12 to r15; and xmm6 to xmm15. */
const calleeSaved = new Set([3, 5, 6, 7, 12, 13, 14, 15]);
const savedVectors = { first: 6, last: 15 };

export const microsoftX64: CallingConvention = {
  // What is larger than a word goes by its address.
  typeIdArguments: (id) => [BigUint64Array.of(BigInt(id), 0n)],
  isCalleeSaved: ({ bank, index }) =>
    bank === 'integer' ? calleeSaved.has(index) : savedVectors.first <= index && index <= savedVectors.last,
  isPassedByAddress: (size) => ![1, 2, 4, 8].includes(size),
  resultRegisters: [rax, vector(0)],
  structResultParts: (size) => ([1, 2, 4, 8].includes(size) ? [{ register: rax, size }] : 'buffer'),
  largestResultInRegisters: 8,
  resultBufferRegister: rax,
  continuationRegister: rcx,
  isMispassedByFuncEval,
};
