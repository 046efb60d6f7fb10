// Arm's procedure call standard for 64 bits.
import { type CallingConvention, integer, vector } from '../processor';

const wordSize = 8;
const mostParts = { integer: 2, vector: 4 };

export const aapcs: CallingConvention = {
  typeIdArguments: (id) => [id, 0],
  // v8 to v15 survive a call too, but the runtime does not restore them for a caller's frame.
  isCalleeSaved: ({ bank, index }) => bank === 'integer' && index >= 19 && index <= 29,
  // Integer registers take a word each. A struct of floats, or of doubles, has a vector register for each field.
  structArgumentParts({ bank, index }, size, floatSize) {
    const partSize = bank === 'integer' ? wordSize : floatSize;
    if (!partSize || size > mostParts[bank] * partSize) return [];
    return Array.from({ length: Math.ceil(size / partSize) }, (_, part) => ({
      register: { bank, index: index + part },
      size: partSize,
    }));
  },
  resultRegisters: [integer(0), integer(1), vector(0), vector(1), vector(2), vector(3)],
  structResultParts(size, fields) {
    const floatSize = fields[0]?.size ?? 0;
    const isOfFloats =
      fields.every((field) => field.isFloat && field.size === floatSize) && fields.length * floatSize === size;
    const first = isOfFloats && fields.length <= mostParts.vector ? vector(0) : integer(0);
    const parts = aapcs.structArgumentParts?.(first, size, floatSize);
    return parts?.length ? parts : 'buffer';
  },
  largestResultInRegisters: 64,
  continuationRegister: integer(2),
  isMispassedByFuncEval: () => false,
};
