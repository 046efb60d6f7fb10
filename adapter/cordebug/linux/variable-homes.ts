// Where compiled code keeps its variables, as the JIT recorded it. ICorDebugVariableHome can describe only one integer
// register or a place on the stack, and takes a floating-point register for an index into its table of the integer
// ones. So the record is read from inside that object.
import { disposableList, interfaceId } from '../com';
import type { CorCode } from '../code';
import { readOwnMemory } from './process-memory';
import { framePointer, type Register, stackPointer } from './registers';

const code4 = interfaceId('18221fa4-20cb-40fa-b19d-9f91c4fa8c14');
const Code4Slot = { variableHomes: 3 };
const HomeSlot = { liveRange: 6 };

/** A NativeVarInfo, which follows the object's vtable and its pointer to the code. The same on .NET 8 to 10. */
const Record = { inObject: 16, size: 32, start: 0, end: 4, variable: 8, kind: 16, first: 24, second: 28 };
const Kind = { register: 0, floatRegister: 2, stack: 3, twoRegisters: 5 };

export type Storage =
  /** Each holds eight bytes of the value, or one vector register holds all of it. */
  | { kind: 'registers'; registers: Register[] }
  /** `entry` is the stack pointer as the method was called, and `stack` as its prologue leaves it. */
  | { kind: 'stack'; base: 'entry' | 'stack' | 'frame'; offset: number };

export interface VariableHome {
  /** The arguments count from 0, and the locals follow them. */
  variable: number;
  /** Native offsets. The end is not part of the range. */
  start: number;
  end: number;
  /** Nothing for a kind that we cannot read. */
  storage: Storage | undefined;
}

export function variableHomes(code: CorCode, runtimeMajor: number): VariableHome[] {
  using described = code.com.as(code4);
  using homes = disposableList(described.objects(Code4Slot.variableHomes));
  return homes.flatMap((home) => {
    const record = readOwnMemory(home.pointer + Record.inObject, Record.size);
    const [start, end] = [record.readUInt32LE(Record.start), record.readUInt32LE(Record.end)];
    const statedStart = new Uint32Array(1);
    // A runtime that lays the object out in another way has no homes that we could trust.
    if (home.number(HomeSlot.liveRange, statedStart) !== end || statedStart[0] !== start) return [];
    return { variable: record.readUInt32LE(Record.variable), start, end, storage: storageIn(record, runtimeMajor) };
  });
}

function storageIn(record: Buffer, runtimeMajor: number): Storage | undefined {
  const [first, second] = [record.readInt32LE(Record.first), record.readInt32LE(Record.second)];
  // The JIT numbers the vector registers after the integer ones, of which .NET 10 knows twice as many.
  const integers = runtimeMajor >= 10 ? 32 : 16;
  const register = (number: number): Register =>
    number < integers ? { bank: 'integer', index: number } : { bank: 'vector', index: number - integers };
  switch (record.readUInt32LE(Record.kind)) {
    case Kind.register:
      return { kind: 'registers', registers: [register(first)] };
    case Kind.floatRegister:
      return first < integers ? undefined : { kind: 'registers', registers: [register(first)] };
    case Kind.twoRegisters:
      return { kind: 'registers', registers: [register(first), register(second)] };
    case Kind.stack: {
      const bases = { [stackPointer.index]: 'entry', [framePointer.index]: 'frame', [integers + 1]: 'stack' } as const;
      const base = bases[first];
      return base && { kind: 'stack', base, offset: second };
    }
    default:
      return undefined;
  }
}
