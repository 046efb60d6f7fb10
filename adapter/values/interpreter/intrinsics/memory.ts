// `Unsafe`, and the framework's own ways to move and compare memory.
import { pointerSize } from '../../../target/memory';
import { asLong, isPlain, longOf } from '../slots';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

const same: Intrinsic = (call) => call.slot(0);

function displaced(call: Call, unit: number): bigint {
  const [start, distance] = [call.number(0), call.number(1) * unit];
  if (isPlain(start) && Number.isSafeInteger(distance) && isPlain(start + distance)) return longOf(start + distance);
  return BigInt.asIntN(64, asLong(call.slot(0)) + asLong(call.slot(1)) * BigInt(unit));
}

const distance = (call: Call): bigint => asLong(call.slot(1)) - asLong(call.slot(0));

const read: Intrinsic = (call) => call.machine.heap.load(call.machine.storageOf(call.genericArgument), call.address(0));

const write: Intrinsic = (call) => {
  call.machine.heap.store(call.machine.storageOf(call.genericArgument), call.address(0), call.slot(1));
};

const copyBytes: Intrinsic = (call) => call.machine.heap.copy(call.address(0), call.address(1), call.number(2));
const move: Intrinsic = (call) => call.machine.heap.copy(call.address(0), call.address(1), call.number(2) * call.unit);
const fill: Intrinsic = (call) => call.machine.heap.fill(call.address(0), call.number(2), call.number(1));

const sequenceEqual: Intrinsic = (call) => {
  if (call.routine.method.methodArgs.length > 0) return call.interpret();
  const { heap } = call.machine;
  return heap.read(call.address(0), call.number(2)).equals(heap.read(call.address(1), call.number(2)));
};

const allocate: Intrinsic = (call) => BigInt(call.machine.heap.allocate(call.number(0)));

export const memory: Intrinsics = {
  'System.Runtime.CompilerServices.Unsafe': {
    As: same,
    AsRef: same,
    AsPointer: same,
    NullRef: () => 0n,
    IsNullRef: (call) => call.address(0) === 0,
    SizeOf: (call) => call.unit,
    SkipInit: doNothing,
    Add: (call) => displaced(call, call.unit),
    Subtract: (call) => displaced(call, -call.unit),
    AddByteOffset: (call) => displaced(call, 1),
    SubtractByteOffset: (call) => displaced(call, -1),
    ByteOffset: distance,
    AreSame: (call) => distance(call) === 0n,
    IsAddressLessThan: (call) => distance(call) > 0n,
    IsAddressGreaterThan: (call) => distance(call) < 0n,
    IsAddressLessThanOrEqualTo: (call) => distance(call) >= 0n,
    IsAddressGreaterThanOrEqualTo: (call) => distance(call) <= 0n,
    Read: read,
    ReadUnaligned: read,
    Write: write,
    WriteUnaligned: write,
    Copy: (call) => call.machine.heap.copy(call.address(0), call.address(1), call.unit),
    CopyBlock: copyBytes,
    CopyBlockUnaligned: copyBytes,
    InitBlock: fill,
    InitBlockUnaligned: fill,
    Unbox: (call) => BigInt(call.machine.objects.unbox(call.genericArgument, call.address(0))),
  },
  'System.Buffer': { Memmove: move, BulkMoveWithWriteBarrier: copyBytes },
  'System.SpanHelpers': {
    Memmove: copyBytes,
    ClearWithoutReferences: (call) => call.machine.heap.fill(call.address(0), call.number(1)),
    ClearWithReferences: (call) => call.machine.heap.fill(call.address(0), call.number(1) * pointerSize),
    SequenceEqual: sequenceEqual,
  },
  'System.Runtime.InteropServices.NativeMemory': {
    Alloc: (call) => (call.args.length === 1 ? allocate(call) : call.interpret()),
    Free: doNothing,
  },
};
