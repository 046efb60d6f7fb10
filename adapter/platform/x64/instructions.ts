// As much of x64's encoding as it takes to find the calls in the JIT's code, where it puts their results, and
// which instructions name a fixed address.
import type { MachineInstruction, Register } from '../processor';

interface Opcode {
  /** 0 for the one-byte opcodes, and 1 to 3 for those behind `0F`, `0F 38` and `0F 3A`. */
  map: number;
  code: number;
  /** `66`, `F2` or `F3`, or else 0. */
  prefix: number;
  /** The bits of a REX prefix, whichever prefix carries them. */
  rex: number;
  isEvex: boolean;
  next: number;
}

/** A ModRM byte, and the SIB byte and the distance that may follow it. Registers lack the bits that REX adds. */
interface ModRm {
  mode: number;
  register: number;
  base: number;
  hasIndex: boolean;
  /** Whether the memory is named relative to the instruction's end. */
  isFixed: boolean;
  distanceAt: number;
  distanceSize: number;
}

export interface Encoding {
  start: number;
  opcode: Opcode;
  modRm?: ModRm;
  next: number;
}

export const Rex = { wide: 8, register: 4, index: 2, base: 1 };
const impliedPrefixes = [0, 0x66, 0xf3, 0xf2];
const lock = 0xf0;
const lea = 0x8d;
export const longestInstruction = 15;

// What follows each opcode, sixteen to a row: nothing (.), an immediate of one byte (b), of the operand's size up to four
// bytes (z) or up to eight (v), a ModRM byte alone (m) or before such an immediate (B, Z). The JIT writes no (?).
const operandsByMap = [
  'mmmmbz??mmmmbz?? mmmmbz??mmmmbz?? mmmmbz??mmmmbz?? mmmmbz??mmmmbz?? ???????????????? ................ ???m????zZbB???? bbbbbbbbbbbbbbbb' +
    'BZ?Bmmmmmmmm?m?m ..........?????? ????....bz...... bbbbbbbbvvvvvvvv BB?.??BZ?.??.??? mmmm???????????? ????????zz?b???? ??????mm??????mm',
  '???????????.?m?? mmmmmmmmmmmmmmmm ????????mmmmmmmm ???????????????? mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm BBBBmmm.mmmmmmmm' +
    'zzzzzzzzzzzzzzzz mmmmmmmmmmmmmmmm ???mBm?????mBmmm mm?m??mmm?Bmmmmm mmBmBBBm........ mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmm?',
  'm'.repeat(256),
  'B'.repeat(256),
].map((rows) => rows.replaceAll(' ', ''));

function opcodeAt(code: Buffer, start: number): Opcode {
  let at = start;
  let prefix = 0;
  for (let byte; (byte = code.readUInt8(at)) === lock || impliedPrefixes.includes(byte, 1); at++)
    if (byte !== lock) prefix = byte;

  const extension = [0xc5, 0xc4, 0x62].indexOf(code.readUInt8(at)) + 1;
  if (extension > 0) {
    const [first, second] = [code.readUInt8(at + 1), code.readUInt8(at + Math.min(extension, 2))];
    const isShort = extension === 1;
    const next = at + extension + 2;
    return {
      map: isShort ? 1 : first & 7,
      code: code.readUInt8(next - 1),
      prefix: impliedPrefixes[second & 3] ?? 0,
      rex: (~first >> 5) & (isShort ? Rex.register : Rex.register | Rex.index | Rex.base),
      isEvex: extension === 3,
      next,
    };
  }
  const rex = code.readUInt8(at) >> 4 === 4 ? code.readUInt8(at++) : 0;
  const map = code.readUInt8(at) === 0x0f ? [0x38, 0x3a].indexOf(code.readUInt8(at + 1)) + 2 : 0;
  const next = at + Math.min(map, 2) + 1;
  return { map, code: code.readUInt8(next - 1), prefix, rex, isEvex: false, next };
}

const operandSize = ({ rex, prefix }: Opcode): number => (rex & Rex.wide ? 8 : prefix === 0x66 ? 2 : 4);

/** `mov`, `movss` and `movsd`. */
function storedBy(opcode: Opcode): { bank: Register['bank']; size: number } | undefined {
  const { map, code, prefix } = opcode;
  if (map === 0 && (code === 0x88 || code === 0x89))
    return { bank: 'integer', size: code === 0x88 ? 1 : operandSize(opcode) };
  if (map === 1 && code === 0x11 && prefix >= 0xf2) return { bank: 'vector', size: prefix === 0xf2 ? 8 : 4 };
  return undefined;
}

function immediateSize(operands: string, opcode: Opcode): number {
  if (operands === 'v') return operandSize(opcode);
  if (operands === 'z' || operands === 'Z') return Math.min(operandSize(opcode), 4);
  return operands === 'b' || operands === 'B' ? 1 : 0;
}

function encodingAt(code: Buffer, start: number): Encoding | undefined {
  const opcode = opcodeAt(code, start);
  const operands = operandsByMap[opcode.map]?.[opcode.code] ?? '?';
  if (operands === '?') return undefined;
  if (!'mBZ'.includes(operands)) return { start, opcode, next: opcode.next + immediateSize(operands, opcode) };

  const modRm = code.readUInt8(opcode.next);
  const [mode, register, memory] = [modRm >> 6, (modRm >> 3) & 7, modRm & 7];
  const hasIndex = mode !== 3 && memory === 4;
  const base = hasIndex ? code.readUInt8(opcode.next + 1) & 7 : memory;
  const distanceAt = opcode.next + (hasIndex ? 2 : 1);
  const distanceSize = [base === 5 ? 4 : 0, 1, 4, 0][mode] ?? 0;
  // Of the instructions that share these opcodes, only `test` has an immediate.
  const tested = opcode.map === 0 && register < 2 && (opcode.code === 0xf6 ? 'B' : opcode.code === 0xf7 && 'Z');
  const next = distanceAt + distanceSize + immediateSize(tested || operands, opcode);
  const isFixed = mode === 0 && memory === 5;
  return { start, opcode, modRm: { mode, register, base, hasIndex, isFixed, distanceAt, distanceSize }, next };
}

function instructionOf(code: Buffer, { opcode, modRm, next }: Encoding): MachineInstruction {
  const plain = opcode.map === 0 ? opcode.code : undefined;
  if (!modRm) return { next, isCall: plain === 0xe8 };
  const { mode, register, base, hasIndex, isFixed, distanceAt, distanceSize } = modRm;
  const isInFrame = (mode === 1 || mode === 2) && base === 5 && !hasIndex && !(opcode.rex & Rex.base);
  const stored = isInFrame ? storedBy(opcode) : undefined;
  const fixedOperand = isFixed && plain !== lea ? next + code.readInt32LE(distanceAt) : undefined;
  if (!stored) return { next, isCall: plain === 0xff && register === 2, fixedOperand };
  const { bank, size } = stored;
  // EVEX counts a short distance in operands.
  const distance = code.readIntLE(distanceAt, distanceSize) * (opcode.isEvex && mode === 1 ? size : 1);
  const index = register + (opcode.rex & Rex.register ? 8 : 0);
  return { next, isCall: false, store: { register: { bank, index }, size, distance } };
}

/** Nothing unless all of it is understood. */
export function encodingsIn(code: Buffer): Encoding[] | undefined {
  const padded = Buffer.concat([code, Buffer.alloc(longestInstruction)]);
  const encodings: Encoding[] = [];
  let at = 0;
  while (at < code.length) {
    const encoding = encodingAt(padded, at);
    if (!encoding) return undefined;
    encodings.push(encoding);
    at = encoding.next;
  }
  return at === code.length ? encodings : undefined;
}

export function decodeFirst(code: Buffer): MachineInstruction | undefined {
  const encoding = encodingAt(code, 0);
  return encoding && instructionOf(code, encoding);
}

export const decode = (code: Buffer): MachineInstruction[] | undefined =>
  encodingsIn(code)?.map((encoding) => instructionOf(code, encoding));
