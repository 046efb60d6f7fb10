import { dependsOn } from '../../../errors/interpreter';
import type { Machine } from '../machine';
import type { Step } from '../routine';
import { asLong, longFrom, Real, type Slot } from '../slots';
import { storageNamed } from '../storage';
import type { Linkers, Site } from './site';

interface Range {
  min: bigint;
  max: bigint;
}

function rangeOf(bits: number, isUnsigned: boolean): Range {
  const count = 1n << BigInt(bits);
  return isUnsigned ? { min: 0n, max: count - 1n } : { min: -count / 2n, max: count / 2n - 1n };
}

const unsigned = (slot: Slot): bigint =>
  typeof slot === 'number' ? BigInt(slot >>> 0) : BigInt.asUintN(64, asLong(slot));

const truncated = ({ value }: Real): bigint | undefined =>
  Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;

const isWithin = ({ min, max }: Range, value: bigint | undefined): value is bigint =>
  value !== undefined && min <= value && value <= max;

/** Rounding to a double first could round the wrong way, so the bits that a double would drop are kept as one. */
function nearestSingle(value: bigint): number {
  const isExact = -(2n ** 53n) <= value && value <= 2n ** 53n;
  return Math.fround(Number(isExact || (value & 0x7ffn) === 0n ? value : (value & ~0x7ffn) | 0x800n));
}

function toReal(site: Site): Step {
  const following = site.code.instructions[site.index + 1]?.name;
  const isUnsigned = site.has('un');
  // An unsigned integer may become a float in one rounding, though IL has only these two steps for it.
  const isSingle =
    site.has('r4') || (isUnsigned && following === 'conv.r4' && site.target.profile.has('exactUnsignedToFloat'));
  return (activation) => {
    const slot = activation.pop();
    if (slot instanceof Real) return activation.push(new Real(slot.value, isSingle));
    const value = isUnsigned ? unsigned(slot) : asLong(slot);
    activation.push(new Real(isSingle ? nearestSingle(value) : Number(value), isSingle));
  };
}

/** Where these conversions do not saturate, a value out of range gives whatever the processor does. */
function saturated(machine: Machine, real: Real, range: Range): bigint {
  const value = truncated(real);
  if (isWithin(range, value)) return value;
  if (!machine.types.profile.has('saturatingConversions'))
    throw dependsOn('how the processor converts a number that is out of range');
  return Number.isNaN(real.value) ? 0n : real.value < 0 ? range.min : range.max;
}

function toInteger(site: Site, suffix: string): Step {
  const storage = storageNamed(suffix);
  const bits = storage.size * 8;
  const isUnsigned = suffix.startsWith('u');
  if (site.has('ovf')) {
    const range = rangeOf(bits, isUnsigned);
    const read = site.has('un') ? unsigned : asLong;
    return (activation) => {
      const slot = activation.pop();
      const value = slot instanceof Real ? truncated(slot) : read(slot);
      if (!isWithin(range, value)) throw activation.machine.raising('OverflowException');
      activation.push(storage.fit(BigInt.asIntN(64, value)));
    };
  }
  const isByWayOfInt = bits < 32 && !site.target.profile.has('saturatingSmallConversions');
  const range = isByWayOfInt ? rangeOf(32, false) : rangeOf(bits, isUnsigned);
  const zeroExtends = isUnsigned && bits === 64;
  return (activation) => {
    const slot = activation.pop();
    if (slot instanceof Real)
      activation.push(storage.fit(BigInt.asIntN(64, saturated(activation.machine, slot, range))));
    else activation.push(zeroExtends && typeof slot === 'number' ? longFrom(slot, 0) : storage.fit(slot));
  };
}

export const conversions: Linkers = {
  conv: (site) => {
    const suffix = site.suffixes.find((each) => each !== 'ovf') ?? '';
    return suffix.startsWith('r') ? toReal(site) : toInteger(site, suffix);
  },
};
