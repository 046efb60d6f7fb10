// Only what IEEE 754 defines to the last bit. The C library's sines and logarithms may differ from JavaScript's there.
import { dependsOn } from '../../../errors/interpreter';
import { asReal, Real } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';

function exact(compute: (call: Call) => number | undefined): Intrinsic {
  return (call) => {
    const first = call.slot(0);
    if (!(first instanceof Real)) return call.interpret();
    const result = compute(call);
    if (result === undefined) throw dependsOn(`how the C library rounds ${call.routine.name}`);
    return new Real(result, asReal(first).isSingle);
  };
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  const isTie = Math.abs(value % 1) === 0.5;
  const result = isTie && rounded % 2 !== 0 ? rounded - 1 : rounded;
  return result === 0 && value < 0 ? -0 : result;
}

/** Powers that need no rounding, which every library gets right. */
function power(base: number, exponent: number): number | undefined {
  if (exponent === 0) return 1;
  if (!Number.isInteger(exponent) || !Number.isFinite(base) || base === 0 || Math.abs(exponent) > 64) return undefined;
  let scale = 0;
  for (; !Number.isInteger(base * 2 ** scale); scale++) if (scale === 16) return undefined;
  const whole = BigInt(base * 2 ** scale) ** BigInt(Math.abs(exponent));
  if (!Number.isFinite(Number(whole)) || BigInt(Number(whole)) !== whole || scale * Math.abs(exponent) > 1000)
    return undefined;
  const result = Number(whole) / 2 ** (scale * Math.abs(exponent));
  return exponent > 0 ? result : Number.isInteger(Math.log2(Math.abs(result))) ? 1 / result : undefined;
}

function logarithm(value: number, base: number): number | undefined {
  const exponent = Math.round(Math.log(value) / Math.log(base));
  return exponent >= 0 && power(base, exponent) === value ? exponent : undefined;
}

const splitWhole: Intrinsic = (call) => {
  const { value, isSingle } = asReal(call.slot(0));
  const storage = call.machine.storageOf(call.routine.method.returnType);
  call.machine.heap.store(storage, call.address(1), new Real(Math.trunc(value), isSingle));
  return new Real(Number.isFinite(value) || Number.isNaN(value) ? value % 1 : Math.sign(value) * 0, isSingle);
};

const round = exact((call) => roundToEven(call.real(0)));

const functions: Intrinsics[string] = {
  Abs: exact((call) => Math.abs(call.real(0))),
  Sqrt: exact((call) => Math.sqrt(call.real(0))),
  Floor: exact((call) => Math.floor(call.real(0))),
  Ceiling: exact((call) => Math.ceil(call.real(0))),
  Truncate: exact((call) => Math.trunc(call.real(0))),
  Round: (call) => (call.args.length === 1 ? round(call) : call.interpret()),
  Pow: exact((call) => power(call.real(0), call.real(1))),
  Log10: exact((call) => logarithm(call.real(0), 10)),
  Log2: exact((call) => logarithm(call.real(0), 2)),
  ModF: splitWhole,
};

export const math: Intrinsics = {
  'System.Math': functions,
  'System.MathF': functions,
};
