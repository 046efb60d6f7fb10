import { callsNativeCode, dependsOn } from '../../../errors/interpreter';
import { platform } from '../../../platform';
import { asReal, asStruct, Real } from '../slots';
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
function byLibrary(name: string, call: Call, isSingle: boolean): number {
  const operands = call.args.map((arg) => asReal(arg).value);
  const result = platform.ownProcess.callMathLibrary(name, isSingle, operands);
  if (result === undefined) throw callsNativeCode(call.routine.name);
  return result;
}

const inLibrary = (name: string, count = 1): Intrinsic =>
  onReals(count, (call, isSingle) => byLibrary(name, call, isSingle));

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

/** Where the order of roundings is the processor's choice, there is an answer only if it makes no difference. */
function unanimous([first = NaN, ...others]: number[]): number {
  if (others.some((other) => !Object.is(other, first))) throw dependsOn('how the processor rounds');
  return first;
}

const multiplyAdd = onReals(3, (call, isSingle) => {
  const product = new Real(call.real(0) * call.real(1), isSingle).value;
  return unanimous([byLibrary('fma', call, isSingle), new Real(product + call.real(2), isSingle).value]);
});

/** The JIT of .NET 8 replaces this method's IL, and sums in another order. */
const dotOfFour: Intrinsic = (call) => {
  if (call.machine.types.profile.has('dotProductByIl')) return call.interpret();
  const part = (operand: number, index: number): number => asStruct(call.slot(operand)).readFloatLE(index * 4);
  const [x = 0, y = 0, z = 0, w = 0] = [0, 1, 2, 3].map((index) => Math.fround(part(0, index) * part(1, index)));
  const add = (left: number, right: number): number => Math.fround(left + right);
  return new Real(unanimous([add(add(x, y), add(z, w)), add(add(x, z), add(y, w)), add(add(add(x, y), z), w)]), true);
};

const processorBound: Intrinsic = () => {
  throw dependsOn('how the processor rounds');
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
  ReciprocalEstimate: processorBound,
  ReciprocalSqrtEstimate: processorBound,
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
  'System.Single': { MultiplyAddEstimate: multiplyAdd },
  'System.Double': { MultiplyAddEstimate: multiplyAdd },
  'System.Numerics.Vector4': { Dot: dotOfFour },
  'System.Numerics.Quaternion': { Dot: dotOfFour },
  'System.Numerics.Plane': { Dot: dotOfFour },
  'System.Numerics.Matrix4x4': { Invert: processorBound },
  'System.Numerics.Matrix4x4+Impl': { Invert: processorBound },
};
