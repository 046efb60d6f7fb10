// The instructions that make way for the jump to a filter. They run at its end, where the runtime takes the thread to be
// in native code. So none of them may fault, as that would end the program where it should throw.
import type { FilterSite } from '../hit-filter';
import { type Assembler, int32 } from './assembler';
import { jump } from './filter-test';
import { type Encoding, encodingsIn, Rex } from './instructions';

export interface Displaced {
  length: number;
  isReturnAddress: boolean;
  /** The distances from the frame pointer of the variables that these instructions follow, and that must not be null. */
  followed: number[];
  /** Writes them again, and then the way back. */
  emit(code: Assembler): void;
}

type Flow = 'next' | 'branch' | 'jump' | 'call' | 'return';

const [stackPointer, framePointer] = [4, 5];
const [load, lea, nop] = [0x8b, 0x8d, 0x90];

/** The one-byte opcodes that move or compute, and `pop`. Those from F6 on are told apart by their ModRM byte. */
const plainOpcodes =
  /^([0-3][0-58-9a-d]|5[89a-f]|6[39b]|8[013-589abd]|9[089]|b.|c[0167]|d[13]|f[67]\/[023]|f[ef]\/[01])$/;

const nameOf = ({ opcode: { code }, modRm }: Encoding): string =>
  code.toString(16).padStart(2, '0') + (code >= 0xf6 ? `/${modRm?.register}` : '');

/** Nothing for one that is to stay where it is. */
function flowOf(instruction: Encoding): Flow | undefined {
  const { opcode, modRm } = instruction;
  if (opcode.map > 0) return opcode.map === 1 && opcode.code >> 4 === 8 ? 'branch' : modRm && 'next';
  const name = nameOf(instruction);
  if (name.startsWith('7')) return 'branch';
  if (name === 'e9' || name === 'eb') return 'jump';
  if (name === 'e8' || (name === 'ff/2' && modRm?.isFixed)) return 'call';
  return name === 'c3' ? 'return' : plainOpcodes.test(name) ? 'next' : undefined;
}

/** The offset that it branches to, or names relative to itself. */
function referenceOf(code: Buffer, instruction: Encoding): number | undefined {
  const { opcode, modRm, next } = instruction;
  if (modRm) return modRm.isFixed ? next + code.readInt32LE(modRm.distanceAt) : undefined;
  const flow = flowOf(instruction);
  const isRelative = flow === 'branch' || flow === 'jump' || flow === 'call';
  return isRelative ? next + code.readIntLE(opcode.next, next - opcode.next) : undefined;
}

/** A jump through a register may lead anywhere. */
export const mayBranchTo = (code: Buffer, offset: number): boolean =>
  encodingsIn(code)?.some(
    (each) => referenceOf(code, each) === offset || (each.opcode.map === 0 && nameOf(each) === 'ff/4'),
  ) ?? true;

/** Nothing if they reach memory in any other way than by the frame, a fixed address, or a variable just loaded. */
function followedBy(code: Buffer, instructions: Encoding[]): number[] | undefined {
  const followed: number[] = [];
  let loaded: { register: number; distance: number } | undefined;
  for (const { opcode, modRm } of instructions) {
    const plain = opcode.map === 0 ? opcode.code : undefined;
    if (plain === nop) continue;
    const before = loaded;
    loaded = undefined;
    if (!modRm || modRm.mode === 3 || modRm.isFixed || plain === lea) continue;
    // Only the stack pointer needs a SIB byte without having an index.
    if (modRm.hasIndex && (code.readUInt8(opcode.next + 1) !== 0x24 || opcode.rex & Rex.index)) return undefined;
    const base = modRm.base + (opcode.rex & Rex.base ? 8 : 0);
    if (base === before?.register) followed.push(before.distance);
    else if (base !== framePointer && base !== stackPointer) return undefined;
    if (base === framePointer && plain === load && opcode.rex & Rex.wide) {
      const register = modRm.register + (opcode.rex & Rex.register ? 8 : 0);
      loaded = { register, distance: code.readIntLE(modRm.distanceAt, modRm.distanceSize) };
    }
  }
  return followed;
}

function emitOne(assembler: Assembler, { start, code }: FilterSite, instruction: Encoding): void {
  const { opcode, modRm, next } = instruction;
  const flow = flowOf(instruction);
  const reference = referenceOf(code, instruction);
  if (reference === undefined) return assembler.emit(code.subarray(instruction.start, next));
  const to = { address: start + reference };
  if (flow === 'call') {
    // The callee must see the method as its caller. `push` takes 32 bits, and `mov` adds the upper ones.
    const returnAddress = start + next;
    assembler.emit('68', int32(returnAddress), 'c7442404', int32(Math.floor(returnAddress / 2 ** 32)));
    assembler.refer(modRm ? 'ff25' : jump, to);
  } else if (modRm) {
    const { distanceAt, distanceSize } = modRm;
    assembler.refer(code.subarray(instruction.start, distanceAt), to, code.subarray(distanceAt + distanceSize, next));
  } else assembler.refer(flow === 'jump' ? jump : Buffer.of(0x0f, 0x80 | (opcode.code & 0xf)), to);
}

/** Those that start within `least` bytes of the site. */
export function displacedAt(site: FilterSite, least: number): Displaced | undefined {
  const { code, offset } = site;
  const all = encodingsIn(code) ?? [];
  const moved = all.filter(({ start }) => offset <= start && start < offset + least);
  const end = moved.at(-1)?.next ?? 0;
  if (moved[0]?.start !== offset || end < offset + least) return undefined;

  const flows = moved.map(flowOf);
  const last = flows.pop();
  if (!last || (last === 'call' && !site.mayForgeCalls)) return undefined;
  if (!flows.every((flow) => flow === 'next' || flow === 'branch')) return undefined;
  const isEntered = all.map((each) => referenceOf(code, each) ?? 0).some((to) => offset < to && to < end);
  const followed = isEntered ? undefined : followedBy(code, moved);
  if (!followed) return undefined;

  const previous = all.find(({ next }) => next === offset);
  return {
    length: end - offset,
    isReturnAddress: previous?.opcode.map === 0 && /^(e8|ff\/2)$/.test(nameOf(previous)),
    followed,
    emit(assembler) {
      for (const instruction of moved) emitOne(assembler, site, instruction);
      assembler.refer(jump, { address: site.start + end });
    },
  };
}
