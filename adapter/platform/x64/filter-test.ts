// A filter's test as machine code. Temporaries are on the stack. Each operation has its operands in rax and rcx, or in
// xmm0 and xmm1, and leaves its result in rax.
import type { Calculation, Comparison, Computation, Domain, Operation, Storage, Term } from '../hit-filter';
import { type Assembler, int32, int64 } from './assembler';

const [rax, rcx] = [0, 1];
const wordSize = 8;

const toXmm = '66480f6ec0';
const bothToXmm = `${toXmm}66480f6ec9`;
const fromXmm = '66480f7ec0';
export const jump = 'e9';
export const jumpIfZero = '0f84';
export const jumpUnlessZero = '0f85';
const testRax = '4885c0';

/** `movsx`, `movzx`, `mov` and `cvtss2sd`, up to the ModRM byte. */
const widenings: Record<Storage, string> = {
  i8: '480fbe',
  u8: '0fb6',
  i16: '480fbf',
  u16: '0fb7',
  i32: '4863',
  u32: '8b',
  i64: '488b',
  f32: 'f30f5a',
};

const eitherSign = { '+': '4801c8', '-': '4829c8', '*': '480fafc1', '&': '4821c8', '|': '4809c8', '^': '4831c8' };
const [idiv, div, remainder] = ['489948f7f9', '31d248f7f1', '4889d0'];
const onDoubles = (opcode: string): string => `${bothToXmm}f20f${opcode}c1${fromXmm}`;
const calculations: Record<Domain, Partial<Record<Calculation, string>>> = {
  signed: { ...eitherSign, '/': idiv, '%': idiv + remainder, '<<': '48d3e0', '>>': '48d3f8' },
  unsigned: { ...eitherSign, '/': div, '%': div + remainder, '<<': '48d3e0', '>>': '48d3e8' },
  double: { '+': onDoubles('58'), '-': onDoubles('5c'), '*': onDoubles('59'), '/': onDoubles('5e') },
};

/** `cmp`, `setcc` and `movzx`. */
const setIf = (condition: string): string => `4839c80f9${condition}c00fb6c0`;
/** `cmpsd` gives a mask. It has no predicate for "greater", so `xchg` comes first there. */
const maskIf = (predicate: string): string => `${bothToXmm}f20fc2c10${predicate}${fromXmm}83e001`;
const comparisons: Record<Domain, Record<Comparison, string>> = {
  signed: { '==': setIf('4'), '!=': setIf('5'), '<': setIf('c'), '<=': setIf('e'), '>': setIf('f'), '>=': setIf('d') },
  unsigned: {
    '==': setIf('4'),
    '!=': setIf('5'),
    '<': setIf('2'),
    '<=': setIf('6'),
    '>': setIf('7'),
    '>=': setIf('3'),
  },
  double: {
    '==': maskIf('0'),
    '!=': maskIf('4'),
    '<': maskIf('1'),
    '<=': maskIf('2'),
    '>': `4891${maskIf('1')}`,
    '>=': `4891${maskIf('2')}`,
  },
};

/** The bytes that the temporaries take, from the stack pointer up. */
export const stackSizeOf = (test: readonly Operation[]): number =>
  wordSize * Math.max(0, ...test.map((operation) => ('to' in operation ? operation.to + 1 : 0)));

/** The ModRM byte and what follows it, for `[rsp + distance]`. */
export function onStack(register: number, distance: number): Buffer {
  const isNear = distance < 128;
  const modRm = (isNear ? 0x44 : 0x84) | (register << 3);
  return Buffer.concat([Buffer.of(modRm, 0x24), isNear ? Buffer.of(distance) : int32(distance)]);
}

export class TestEmitter {
  private inRax: Term | undefined;

  constructor(private readonly code: Assembler) {}

  emit(operation: Operation): void {
    const { code } = this;
    if ('to' in operation) {
      this.compute(operation);
      code.emit('4889', onStack(rax, wordSize * operation.to));
      this.inRax = operation.to;
    } else if (operation.kind === 'branch') {
      this.fetch(rax, operation.on);
      code.emit(testRax);
      code.refer(operation.when ? jumpUnlessZero : jumpIfZero, operation);
    } else if (operation.kind === 'jump') code.refer(jump, operation);
    else {
      code.place(operation.label);
      this.inRax = undefined;
    }
  }

  private compute(computation: Computation): void {
    const { code } = this;
    if (computation.kind === 'load') return this.load(computation);
    this.fetch(rax, 'from' in computation ? computation.from : computation.left);
    if ('right' in computation) this.fetch(rcx, computation.right);
    switch (computation.kind) {
      case 'move':
        return;
      case 'toDouble':
        return code.emit('f2480f2ac0', fromXmm);
      case 'toInteger':
        return code.emit(toXmm, 'f2480f2cc0');
      case 'narrow':
        if (computation.storage === 'f32') return code.emit(toXmm, 'f20f5ac0', widenings.f32, 'c0', fromXmm);
        return code.emit(widenings[computation.storage], 'c0');
      case 'compare':
        return code.emit(comparisons[computation.domain][computation.operator]);
      case 'calculate': {
        const instructions = calculations[computation.domain][computation.operator];
        if (!instructions) throw new Error(`A filter has no ${computation.operator} for doubles`);
        return code.emit(instructions);
      }
    }
  }

  private load({ base, offset, storage }: Extract<Computation, { kind: 'load' }>): void {
    const { code } = this;
    if (base !== 'frame') {
      this.fetch(rax, base);
      code.emit(testRax);
      code.refer(jumpIfZero, { label: 'unknown' });
    }
    code.emit(widenings[storage], base === 'frame' ? '85' : '80', int32(offset), storage === 'f32' ? fromXmm : '');
  }

  private fetch(register: number, term: Term): void {
    const { code } = this;
    if (register === rax && term === this.inRax) return;
    if (register === rax) this.inRax = term;
    if (term === 'frame') code.emit('4889', Buffer.of(0xe8 | register));
    else if (typeof term === 'number') code.emit('488b', onStack(register, wordSize * term));
    else if (BigInt.asIntN(32, term) === term) code.emit('48c7', Buffer.of(0xc0 | register), int32(Number(term)));
    else code.emit('48', Buffer.of(0xb8 | register), int64(term));
  }
}
