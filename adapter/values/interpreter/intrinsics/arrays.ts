import { needsRuntime } from '../../../errors/interpreter';
import { type Address, addressBytes, addressIn, offsetAddress, pointerSize } from '../../../target/memory';
import { isReferenceType } from '../../../target/types/type';
import type { Dimension } from '../../value';
import type { Machine } from '../machine';
import { asStruct, type Slot } from '../slots';
import { type Call, type Intrinsic, type Intrinsics } from './call';
import { elementTypeCode } from './element-types';

const isLong = (call: Call): boolean => typeof call.slot(-1) === 'bigint';

const elementSize = ({ objects, target }: Machine, array: Address): number =>
  target.layouts.sizeOf(objects.arrayType(array).element);

/** Where a run of elements starts. Nothing for what the method's own IL is to refuse. */
function startOf(machine: Machine, array: Address, index: number, count: number): Address | undefined {
  const { objects } = machine;
  if (array === 0 || index < 0 || count < 0 || index + count > objects.length(array)) return undefined;
  if (objects.dimensions(array).some(({ lowerBound }) => lowerBound !== 0)) return undefined;
  return offsetAddress(objects.elements(array), index * elementSize(machine, array));
}

function copy(call: Call): Slot | void {
  if (isLong(call)) return call.interpret();
  const { machine } = call;
  const { objects, heap } = machine;
  const isWhole = call.args.length === 3;
  const [source, target] = [call.address(0), call.address(isWhole ? 1 : 2)];
  const count = call.number(isWhole ? 2 : 4);
  const from = startOf(machine, source, isWhole ? 0 : call.number(1), count);
  const to = startOf(machine, target, isWhole ? 0 : call.number(3), count);
  if (!from || !to) return call.interpret();
  const [sourceType, targetType] = [objects.arrayType(source), objects.arrayType(target)];
  if (objects.isAssignable(sourceType, targetType)) return heap.copy(to, from, count * elementSize(machine, source));
  if (sourceType.rank !== targetType.rank || !isReferenceType(targetType.element)) return call.interpret();
  const storage = machine.storageOf(sourceType.element);
  for (let index = 0; index < count; index++) {
    const item = objects.box(sourceType.element, heap.load(storage, offsetAddress(from, index * storage.size)));
    if (item !== 0 && !objects.isInstance(item, targetType.element)) throw needsRuntime('a copy between unlike arrays');
    heap.write(offsetAddress(to, index * pointerSize), addressBytes(item));
  }
}

const clear: Intrinsic = (call) => {
  const { machine } = call;
  const array = call.address(0);
  if (array === 0) return call.interpret();
  const [index, count] = call.args.length === 1 ? [0, machine.objects.length(array)] : [call.number(1), call.number(2)];
  const start = startOf(machine, array, index, count);
  return start ? machine.heap.fill(start, count * elementSize(machine, array)) : call.interpret();
};

function ofDimension(pick: (dimension: Dimension) => number): Intrinsic {
  return (call) => {
    const dimension = call.machine.objects.dimensions(call.address(0))[call.number(1)];
    return dimension ? pick(dimension) : call.interpret();
  };
}

const getValue: Intrinsic = (call) => {
  const { machine } = call;
  const { element } = machine.objects.arrayType(call.address(0));
  const storage = machine.storageOf(element);
  const address = offsetAddress(machine.objects.elements(call.address(0)), call.number(1) * storage.size);
  return BigInt(machine.objects.box(element, machine.heap.load(storage, address)));
};

const setValue: Intrinsic = (call) => {
  const { machine } = call;
  const { element } = machine.objects.arrayType(call.address(0));
  const item = call.address(1);
  const storage = machine.storageOf(element);
  if (item !== 0 && !machine.objects.isInstance(item, element)) throw needsRuntime('converting an array element');
  const address = offsetAddress(machine.objects.elements(call.address(0)), call.number(2) * storage.size);
  machine.heap.store(storage, address, item === 0 ? storage.zero : machine.objects.unboxed(element, item));
};

const createInstance: Intrinsic = (call) => {
  const isVector = call.args.length === 2 && typeof call.slot(1) === 'number' && call.number(1) >= 0;
  if (!isVector || !call.machine.typeObjects.isRuntimeType(call.address(0))) return call.interpret();
  return BigInt(call.machine.objects.vector(call.type(0), call.number(1)));
};

/** The handle of a field with initial data is the address of that data. */
const dataOf = (handle: Slot): Address => addressIn(asStruct(handle));

const initialise: Intrinsic = (call) => {
  const { machine } = call;
  const array = call.address(0);
  machine.heap.copy(
    machine.objects.elements(array),
    dataOf(call.slot(1)),
    machine.objects.length(array) * elementSize(machine, array),
  );
};

const createSpan: Intrinsic = (call) => {
  const { machine } = call;
  const data = dataOf(call.slot(0));
  const span = machine.types.core('System.ReadOnlySpan`1', call.genericArgument);
  const parameters = [machine.types.byRef(call.genericArgument), machine.types.primitive('int')];
  const length = Math.floor(machine.overlay.segmentAt(data).length / call.unit);
  return machine.construct(machine.routine(span, '.ctor', parameters), [BigInt(data), length]);
};

const allocate: Intrinsic = (call) => BigInt(call.machine.objects.vector(call.genericArgument, call.number(0)));

/** The array that was last given back. Interpolation rents one for each string, and nothing here collects garbage. */
const returned = new WeakMap<Machine, Address>();

const giveBack: Intrinsic = (call) => {
  const isToBeCleared = call.number(2) !== 0;
  if (!isToBeCleared && call.machine.overlay.blocks.find(call.address(1))?.writer === call.machine.overlay)
    returned.set(call.machine, call.address(1));
};

/** The shared pool's arrays are the program's, so one of the size that it would give is made instead. */
const rent: Intrinsic = (call) => {
  const wanted = call.number(1);
  if (wanted <= 0)
    return wanted === 0 ? BigInt(call.machine.objects.vector(call.genericArgument, 0)) : call.interpret();
  const { machine } = call;
  const length = Math.max(16, 2 ** Math.ceil(Math.log2(wanted)));
  const spare = returned.get(machine);
  const fits =
    spare &&
    machine.objects.arrayType(spare).element === call.genericArgument &&
    machine.objects.length(spare) === length;
  if (!fits) return BigInt(machine.objects.vector(call.genericArgument, length));
  returned.delete(machine);
  return BigInt(spare);
};

export const arrays: Intrinsics = {
  'System.Array': {
    Copy: copy,
    ConstrainedCopy: copy,
    Clear: clear,
    get_Rank: (call) => call.machine.objects.arrayType(call.address(0)).rank,
    GetLength: ofDimension(({ length }) => length),
    GetLowerBound: ofDimension(({ lowerBound }) => lowerBound),
    GetUpperBound: ofDimension(({ lowerBound, length }) => lowerBound + length - 1),
    InternalGetValue: getValue,
    InternalSetValue: setValue,
    CreateInstance: createInstance,
    GetCorElementTypeOfElementType: (call) =>
      elementTypeCode(call.machine.objects.arrayType(call.address(0)).element, 'stored'),
  },
  'System.Runtime.InteropServices.MemoryMarshal': {
    GetArrayDataReference: (call) => BigInt(call.machine.objects.elements(call.address(0))),
  },
  'System.Runtime.CompilerServices.RuntimeHelpers': {
    InitializeArray: initialise,
    CreateSpan: createSpan,
    GetElementSize: (call) => elementSize(call.machine, call.address(0)),
    GetMultiDimensionalArrayRank: (call) => {
      const { isVector, rank } = call.machine.objects.arrayType(call.address(0));
      return isVector ? 0 : rank;
    },
  },
  'System.GC': { AllocateUninitializedArray: allocate, AllocateArray: allocate },
  'System.Buffers.SharedArrayPool`1': { Rent: rent, Return: giveBack },
};
