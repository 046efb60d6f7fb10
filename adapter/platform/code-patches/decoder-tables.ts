// Mends the tables by which the runtime on x64 decodes the instruction under a breakpoint.
//
// To pass a breakpoint, a thread runs a copy of the instruction on a copy of its operand. If the tables say that the
// instruction writes, the runtime then stores the copy over the operand. They say so of all that names its memory first,
// also of `cmp`, `test` and `call`. That undoes what other threads have stored meanwhile: in a static, or in the count
// by which the runtime itself suspends threads, which code compares with zero after a call of native code.
//
// A table gives each opcode a form, which is a number. The forms that only read are taken from opcodes that have them.
import { type Address, offsetsOf } from '../memory';
import type { RuntimeSection } from './patches';

const opcodes = 256;
const Opcode = {
  addToByte: 0x00,
  compareByte: 0x38,
  compareWord: 0x39,
  compareWithByte: 0x3a,
  compareWithWord: 0x3b,
  extendWord: 0x63,
  multiplyByLong: 0x69,
  multiplyByShort: 0x6b,
  byteAndConstant: 0x80,
  wordAndLong: 0x81,
  wordAndShort: 0x83,
  testByte: 0x84,
  testWord: 0x85,
  loadAddress: 0x8d,
  x87: 0xd8,
  unaryByte: 0xf6,
  unaryWord: 0xf7,
  stepByte: 0xfe,
  indirect: 0xff,
} as const;

/** A form with this bit names a row of a second table, which has a form for each operation of the opcode. */
const isRow = 0x80;
const rowSize = 8;
const Operation = { compare: [7], test: [0, 1], multiplyOrDivide: [4, 5, 6, 7], callJumpOrPush: [2, 4, 6] };
/** The first rows are for these, which no managed code has. They go to the opcodes that need one. */
const x87WithRows = [0xd9, 0xdb, 0xdd];
const needingRows = [Opcode.byteAndConstant, Opcode.wordAndLong, Opcode.wordAndShort];
/** The rows of the opcodes from `unaryByte` to the table's end. */
const Row = { unaryByte: 4, unaryWord: 5, indirect: 6, count: 7 };
/** The forms are numbered in the order of their names. These follow the one that reads a byte. */
const AfterByte = { byteAndConstant: 1, fourBytes: 6, eightBytes: 9, address: 11 };

function onlyPlaceOf(pattern: number[], bytes: Buffer, fits: (at: number) => boolean): number | undefined {
  // Node finds a short needle ten times as fast.
  const needle = Buffer.from(pattern.slice(0, 4));
  const places = offsetsOf(needle, bytes).filter(
    (at) => pattern.every((byte, index) => bytes[at + index] === byte) && fits(at),
  );
  return places.length === 1 ? places[0] : undefined;
}

function isPrimaryTable(table: Buffer): boolean {
  const byte = table.readUInt8(Opcode.compareWithByte);
  return (
    // The eight arithmetic operations have the same forms. The last is left out, as it may have been mended.
    table.subarray(0, Opcode.compareByte - rowSize).equals(table.subarray(rowSize, Opcode.compareByte)) &&
    table[Opcode.extendWord] === byte + AfterByte.fourBytes &&
    table[Opcode.loadAddress] === byte + AfterByte.address &&
    table[Opcode.indirect] === isRow + Row.indirect &&
    x87WithRows.every((opcode, row) => [isRow + row, table[Opcode.x87]].includes(table[opcode]))
  );
}

function findPrimaryTable(constants: Buffer): number | undefined {
  const unary = [isRow + Row.unaryByte, isRow + Row.unaryWord, 0, 0, 0, 0, 0, 0];
  const fits = (at: number): boolean =>
    at >= Opcode.unaryByte && isPrimaryTable(constants.subarray(at - Opcode.unaryByte));
  const at = onlyPlaceOf(unary, constants, fits);
  return at && at - Opcode.unaryByte;
}

function findRows(constants: Buffer, table: Buffer): number | undefined {
  const formOf = (opcode: number, count: number): number[] => Array<number>(count).fill(table.readUInt8(opcode));
  const unary = [
    ...formOf(Opcode.byteAndConstant, Operation.test.length),
    ...formOf(Opcode.stepByte, rowSize - Operation.test.length),
    ...formOf(Opcode.wordAndLong, Operation.test.length),
  ];
  const before = Row.unaryByte * rowSize;
  const at = onlyPlaceOf(unary, constants, (each) => each >= before);
  return at && at - before;
}

function mend(table: Buffer, rows: Buffer): void {
  const formOf = (opcode: number): number => table.readUInt8(opcode);
  const set = (row: number, operations: number[], form: number): void => {
    for (const operation of operations) rows[row * rowSize + operation] = form;
  };
  const [byte, word] = [formOf(Opcode.compareWithByte), formOf(Opcode.compareWithWord)];
  const [byteAndConstant, wordAndLong] = [byte + AfterByte.byteAndConstant, formOf(Opcode.multiplyByLong)];

  for (const opcode of x87WithRows) table[opcode] = formOf(Opcode.x87);
  for (const [row, opcode] of needingRows.entries()) {
    rows.fill(formOf(opcode), row * rowSize, (row + 1) * rowSize);
    table[opcode] = isRow + row;
  }
  for (const [row, form] of [byteAndConstant, wordAndLong, formOf(Opcode.multiplyByShort)].entries())
    set(row, Operation.compare, form);
  set(Row.unaryByte, Operation.test, byteAndConstant);
  set(Row.unaryWord, Operation.test, wordAndLong);
  set(Row.unaryByte, Operation.multiplyOrDivide, byte);
  set(Row.unaryWord, Operation.multiplyOrDivide, word);
  set(Row.indirect, Operation.callJumpOrPush, byte + AfterByte.eightBytes);
  table[Opcode.compareByte] = table[Opcode.testByte] = byte;
  table[Opcode.compareWord] = table[Opcode.testWord] = word;
}

/** Takes the runtime's constants, and tells whether they are mended now. The program may have no breakpoint or step. */
export function mendDecoderTables(runtime: RuntimeSection): boolean {
  const constants = Buffer.allocUnsafe(runtime.size);
  if (runtime.read(runtime.start, constants) !== runtime.size) return false;
  const tableAt = findPrimaryTable(constants);
  if (tableAt === undefined) return false;
  const table = constants.subarray(tableAt, tableAt + opcodes);
  // An earlier session has been here.
  if (table[Opcode.compareByte] !== table[Opcode.addToByte]) return true;
  const rowsAt = findRows(constants, table);
  if (rowsAt === undefined) return false;
  const rows = constants.subarray(rowsAt, rowsAt + Row.count * rowSize);
  mend(table, rows);
  const write = (at: number, bytes: Buffer): boolean => runtime.write((runtime.start + at) as Address, bytes);
  return write(rowsAt, rows) && write(tableAt, table);
}
