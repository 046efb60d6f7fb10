import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { opcodes, twoBytePrefix, type OpcodeName, type OperandType } from './opcodes';
import type { IlOffset } from './tokens';

export type { OpcodeName };

export interface Instruction {
  offset: IlOffset;
  next: IlOffset;
  name: OpcodeName;
  /** A number, a token, a variable's index or the absolute target of a branch. 0 where the opcode takes none. */
  operand: number;
  /** The exact operand of `ldc.i8`. */
  wide?: bigint;
  /** The absolute targets of `switch`. */
  targets?: readonly IlOffset[];
}

/** The index of the variable that it loads or stores. The short forms have that in their name. */
export const variableOf = ({ name, operand }: Instruction): number => Number(/\.(\d)$/.exec(name)?.[1] ?? operand);

export function decodeInstructions(il: Buffer): Instruction[] {
  const reader = new ByteReader(il);
  return reader.untilEnd(() => {
    const offset = reader.position as IlOffset;
    const first = reader.u8();
    const opcode = opcodes.get(first === twoBytePrefix ? (first << 8) | reader.u8() : first);
    if (!opcode) throw damagedMetadata(`a method has an unknown instruction at IL offset ${offset}`);
    const operand = readOperand(reader, opcode.operandType);
    return Object.assign(operand, { offset, next: reader.position as IlOffset, name: opcode.name });
  });
}

function readOperand(
  reader: ByteReader,
  type: OperandType | undefined,
): Pick<Instruction, 'operand' | 'wide' | 'targets'> {
  switch (type) {
    case undefined:
      return { operand: 0 };
    case 'token':
      return { operand: reader.u32() };
    case 'i64': {
      const wide = reader.i64();
      return { operand: Number(wide), wide };
    }
    case 'shortBranch':
      return { operand: targetOf(reader.i8(), reader) };
    case 'branch':
      return { operand: targetOf(reader.i32(), reader) };
    case 'switch': {
      const distances = reader.repeat(reader.u32(), () => reader.i32());
      return { operand: 0, targets: distances.map((distance) => targetOf(distance, reader)) };
    }
    default:
      return { operand: reader[type]() };
  }
}

/** A distance counts from the end of its instruction, where `reader` stands. */
function targetOf(distance: number, reader: ByteReader): IlOffset {
  if (distance < -reader.position || distance >= reader.remaining) throw damagedMetadata('a branch leaves its method');
  return (reader.position + distance) as IlOffset;
}
