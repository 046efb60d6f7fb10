/** IL's instructions on numbers. Its stack knows only `int`, `long` and floating-point numbers. */
import type { Instruction } from '../../metadata/instructions';
import type { Calculation, Comparison } from '../../platform/hit-filter';
import { isScalarName, type ScalarName } from '../../values/scalars';
import { type Builder, constantItem, isFloat, isWide, type Item } from './builder';

const calculations: Partial<Record<string, Calculation>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  rem: '%',
  and: '&',
  or: '|',
  xor: '^',
  shl: '<<',
  shr: '>>',
};

const comparisons: Partial<Record<string, Comparison>> = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };
const opposites = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

/** By the suffixes of `conv`, `ldind` and `ldelem`. */
export const kindsBySuffix: Partial<Record<string, ScalarName>> = {
  i1: 'sbyte',
  u1: 'byte',
  i2: 'short',
  u2: 'ushort',
  i4: 'int',
  u4: 'uint',
  i8: 'long',
  u8: 'ulong',
  i: 'nint',
  u: 'nuint',
  r4: 'float',
  r8: 'double',
};

export function onStack(builder: Builder, item: Item): Item {
  if (!isScalarName(item.kind) || isFloat(item)) return item;
  return item.kind === 'uint' ? builder.convert(item, 'int') : { ...item, kind: isWide(item) ? 'long' : 'int' };
}

const unsigned = (builder: Builder, item: Item): Item =>
  isScalarName(item.kind) ? builder.convert(item, isWide(item) ? 'ulong' : 'uint') : item;

/** Both in the wider of their types. */
function alike(builder: Builder, left: Item, right: Item, isUnsigned: boolean): [Item, Item] {
  const kind = right.kind === 'long' || right.kind === 'double' ? right.kind : left.kind;
  const widened = (item: Item): Item => (isScalarName(kind) ? builder.convert(item, kind) : item);
  const signed = (item: Item): Item => (isUnsigned && !isFloat(item) ? unsigned(builder, item) : item);
  return [signed(widened(left)), signed(widened(right))];
}

/** For `ceq`, `blt.un.s` and their kin. Nothing for any other instruction. */
export function compared(builder: Builder, name: string, pop: () => Item): Item | undefined {
  const [, relation = '', un] = /^[bc](\w\w)(\.un)?(\.s)?$/.exec(name) ?? [];
  const operator = comparisons[relation];
  if (!operator) return undefined;
  const right = pop();
  const operands = alike(builder, pop(), right, un !== undefined);
  // Among floating-point numbers, `un` makes it true for NaN.
  const isUnordered = un !== undefined && isFloat(right);
  return isUnordered
    ? builder.not(builder.compare(opposites[operator], ...operands))
    : builder.compare(operator, ...operands);
}

export function negated(builder: Builder, item: Item): Item {
  // Of zero it gives the negative zero, unlike a subtraction.
  return builder.calculate('*', item, constantItem(isFloat(item) ? 'double' : 'long', -1));
}

export const complemented = (builder: Builder, item: Item): Item =>
  builder.calculate('^', item, constantItem('long', -1));

/** Constants, conversions and calculations that cannot overflow. Nothing for any other instruction. */
export function calculated(builder: Builder, { name, operand, wide }: Instruction, pop: () => Item): Item | undefined {
  const [stem = '', suffix = '', ...rest] = name.split('.');
  const kind = kindsBySuffix[suffix];
  if (stem === 'ldc' && kind) {
    const [short = 's'] = rest;
    return constantItem(kind, short === 's' ? (wide ?? operand) : Number(short.replace('m', '-')));
  }
  if (stem === 'conv' && kind) {
    const item = pop();
    return builder.convert(
      (kind === 'ulong' || kind === 'nuint') && !isFloat(item) ? unsigned(builder, item) : item,
      kind,
    );
  }
  if (name === 'neg') return negated(builder, pop());
  if (name === 'not') return complemented(builder, pop());
  const operator = suffix === '' || suffix === 'un' ? calculations[stem] : undefined;
  if (!operator) return undefined;
  const [right, left] = [pop(), pop()];
  if (stem === 'shl' || stem === 'shr')
    return builder.calculate(operator, suffix ? unsigned(builder, left) : left, right);
  return builder.calculate(operator, ...alike(builder, left, right, suffix !== ''));
}
