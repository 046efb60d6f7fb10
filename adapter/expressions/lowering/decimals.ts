/** Comparisons of decimals, for those whose digits fit in a `long`. */
import { outsideOnly } from '../../errors/breakpoints';
import type { Comparison } from '../../platform/hit-filter';
import { hasLayout } from '../../target/types/private-fields';
import { type Builder, constantItem, isFloat, type Item } from './builder';
import type { Lowering } from './objects';

const Layout = { scale: 2, sign: 3, high: 4, low: 8 };
/** Ten times as much still fits. */
const mostUnits = 2n ** 59n;

const long = (value: number | bigint): Item => constantItem('long', value);
const tooLarge = (): Error => outsideOnly('it has a decimal that only the debugger computes');

export function decimalConstant(bytes: Buffer): Item {
  const units = bytes.readBigUInt64LE(Layout.low);
  if (bytes.readUInt32LE(Layout.high) !== 0 || units >= mostUnits) throw tooLarge();
  return { kind: 'decimal', term: bytes[Layout.sign] ? -units : units, scale: BigInt(bytes.readUInt8(Layout.scale)) };
}

export function toDecimal(builder: Builder, item: Item): Item {
  if (isFloat(item)) throw tooLarge();
  const whole = builder.convert(item, 'long');
  if (item.kind === 'ulong' || item.kind === 'nuint') builder.require(builder.compare('>=', whole, long(0)));
  return { kind: 'decimal', term: whole.term, scale: 0n };
}

/** Its value is `units` divided by ten to the power of `scale`. */
function partsOf(builder: Builder, item: Item): Record<'units' | 'scale', Item & { term: number }> {
  const [units, scale] = [builder.newVariable('long'), builder.newVariable('long')];
  if (item.kind === 'decimal') {
    builder.assign(units, { kind: 'long', term: item.term });
    builder.assign(scale, { kind: 'long', term: item.scale ?? 0n });
  } else {
    const low = builder.at(item, Layout.low, 'long');
    builder.require(builder.not(builder.at(item, Layout.high, 'uint')));
    builder.require(builder.compare('>=', low, long(0)));
    const sign = builder.calculate(
      '|',
      builder.calculate('>>', builder.at(item, Layout.sign, 'sbyte'), long(7)),
      long(1),
    );
    builder.assign(units, builder.calculate('*', low, sign));
    builder.assign(scale, builder.at(item, Layout.scale, 'byte'));
  }
  return { units, scale };
}

export function compareDecimals({ builder, scope }: Lowering, operator: Comparison, left: Item, right: Item): Item {
  if (!hasLayout(scope.target.types.core('System.Decimal'), 'decimals')) throw tooLarge();
  const [first, second] = [partsOf(builder, left), partsOf(builder, right)];
  for (const [{ units, scale }, other] of [
    [first, second],
    [second, first],
  ] as const) {
    const [again, done] = [builder.newLabel(), builder.newLabel()];
    builder.place(again);
    builder.branch(builder.compare('<', scale, other.scale), false, done);
    const shifted = builder.convert(builder.calculate('+', units, long(mostUnits)), 'ulong');
    builder.require(builder.compare('<', shifted, long(2n * mostUnits)));
    builder.assign(units, builder.calculate('*', units, long(10)));
    builder.assign(scale, builder.calculate('+', scale, long(1)));
    builder.jump(again);
    builder.place(done);
  }
  return builder.compare(operator, first.units, second.units);
}
