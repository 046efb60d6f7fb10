import { callMathLibrary } from '../../../cordebug/linux/math-library';
import { callsNativeCode } from '../../../errors/interpreter';
import { asReal, Real } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';

/** For the overload that takes just `count` reals. */
function onReals(count: number, compute: (call: Call, isSingle: boolean) => number): Intrinsic {
  return (call) => {
    const first = call.slot(0);
    if (!(first instanceof Real) || call.args.length !== count) return call.interpret();
    return new Real(compute(call, first.isSingle), first.isSingle);
  };
}

/** What IEEE 754 defines to the last bit. */
const exact = (compute: (value: number) => number): Intrinsic => onReals(1, (call) => compute(call.real(0)));

/** JavaScript's sines and logarithms can differ in the last bit from those of the C library, which the runtime calls. */
function inLibrary(name: string, count = 1): Intrinsic {
  return onReals(count, (call, isSingle) => {
    const operands = call.args.map((arg) => asReal(arg).value);
    const result = callMathLibrary(name, isSingle, operands);
    if (result === undefined) throw callsNativeCode(call.routine.name);
    return result;
  });
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  const isTie = Math.abs(value % 1) === 0.5;
  const result = isTie && rounded % 2 !== 0 ? rounded - 1 : rounded;
  return result === 0 && value < 0 ? -0 : result;
}

const splitWhole: Intrinsic = (call) => {
  const { value, isSingle } = asReal(call.slot(0));
  const storage = call.machine.storageOf(call.routine.method.returnType);
  call.machine.heap.store(storage, call.address(1), new Real(Math.trunc(value), isSingle));
  return new Real(Number.isFinite(value) || Number.isNaN(value) ? value % 1 : Math.sign(value) * 0, isSingle);
};

// prettier-ignore
const unary = [
  'Acos', 'Acosh', 'Asin', 'Asinh', 'Atan', 'Atanh', 'Cbrt', 'Cos', 'Cosh', 'Exp', 'Log', 'Log10', 'Log2', 'Sin', 'Sinh',
  'Tan', 'Tanh',
];

const functions: Intrinsics[string] = {
  ...Object.fromEntries(unary.map((name) => [name, inLibrary(name.toLowerCase())])),
  Atan2: inLibrary('atan2', 2),
  Pow: inLibrary('pow', 2),
  FusedMultiplyAdd: inLibrary('fma', 3),
  Abs: exact(Math.abs),
  Sqrt: exact(Math.sqrt),
  Floor: exact(Math.floor),
  Ceiling: exact(Math.ceil),
  Truncate: exact(Math.trunc),
  Round: exact(roundToEven),
  ModF: splitWhole,
};

export const math: Intrinsics = {
  'System.Math': functions,
  'System.MathF': functions,
};
