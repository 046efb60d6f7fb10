// Methods whose IL would do, but which a query runs for each item, and which take many steps for little. Each takes the
// plain case, and leaves the rest, and whatever throws, to the IL.
import { type Address, ObjectLayout, offsetAddress, pointerSize } from '../../../target/memory';
import { namedPart } from '../../../target/types/type';
import { asLong, asStruct, longOf, type Slot } from '../slots';
import { addressAt, int32, word } from '../storage';
import type { Call, Intrinsic, Intrinsics } from './call';

function spanOf(start: number, length: number): Buffer {
  const span = Buffer.allocUnsafe(2 * pointerSize);
  word.write(span, 0, longOf(start));
  word.write(span, pointerSize, length);
  return span;
}

const itemSize = (call: Call): number => call.machine.storageOf(call.genericArgument).size;

const spanItem: Intrinsic = (call) => {
  const { heap } = call.machine;
  const index = call.number(1);
  if (index < 0 || index >= heap.loadInt(call.address(0), pointerSize)) return call.interpret();
  return longOf(heap.loadAddress(call.address(0)) + index * itemSize(call));
};

const slice: Intrinsic = (call) => {
  const { heap } = call.machine;
  const whole = heap.loadInt(call.address(0), pointerSize);
  const start = call.number(1);
  const length = call.args.length > 2 ? call.number(2) : whole - start;
  if (start < 0 || length < 0 || start + length > whole) return call.interpret();
  return spanOf(heap.loadAddress(call.address(0)) + start * itemSize(call), length);
};

const asSpan: Intrinsic = (call) => {
  const isWholeString = call.args.length === 1 && call.routine.method.methodArgs.length === 0 && call.address(0) !== 0;
  if (!isWholeString) return call.interpret();
  return spanOf(call.address(0) + ObjectLayout.characters, call.machine.objects.length(call.address(0)));
};

const unsigned = (slot: Slot): number | bigint =>
  typeof slot === 'number' ? slot >>> 0 : BigInt.asUintN(64, asLong(slot));

/** Takes the number, a span of `char` or of UTF-8, and a place for the count. Another overload also takes a width. */
const tryFormatDigits: Intrinsic = (call) => {
  const { heap } = call.machine;
  if (call.args.length !== 3) return call.interpret();
  const digits = String(unsigned(call.slot(0)));
  const span = asStruct(call.slot(1));
  const start = addressAt(span, 0) as Address;
  const fits = digits.length <= span.readInt32LE(pointerSize);
  if (!fits || call.routine.method.methodArgs.length !== 1) return call.interpret();
  const storage = call.machine.storageOf(call.genericArgument);
  for (let at = 0; at < digits.length; at++)
    heap.store(storage, offsetAddress(start, at * storage.size), digits.charCodeAt(at));
  heap.store(int32, call.address(2), digits.length);
  return true;
};

const digitsOf: Intrinsic = (call) =>
  call.args.length === 1 ? call.string(String(unsigned(call.slot(0)))) : call.interpret();

/** The overload for text takes where the haystack starts and its length, and the same for the needle. */
const indexOfText: Intrinsic = (call) => {
  const first = call.args.length === 4 && call.routine.method.methodArgs.length === 0 ? call.parameter(0) : undefined;
  const isText = first?.kind === 'byref' && namedPart(first.target)?.primitive === 'char';
  // A long text is not read to its end for a needle that is near its start.
  if (!isText || call.number(1) > 4096) return call.interpret();
  const textAt = (index: number): string =>
    call.machine.heap.read(call.address(index), call.number(index + 1) * 2).toString('utf16le');
  return textAt(0).indexOf(textAt(2));
};

const rotateLeft: Intrinsic = (call) => {
  const result = call.routine.method.definition.signature.returnType;
  if (result.kind !== 'primitive' || result.name !== 'uint') return call.interpret();
  return (call.number(0) << call.number(1)) | (call.number(0) >>> -call.number(1));
};

const spanMethods = { get_Item: spanItem, Slice: slice };

export const shortcuts: Intrinsics = {
  'System.Span`1': spanMethods,
  'System.ReadOnlySpan`1': spanMethods,
  'System.MemoryExtensions': { AsSpan: asSpan },
  'System.SpanHelpers': { IndexOf: indexOfText },
  'System.Number': {
    TryUInt32ToDecStr: tryFormatDigits,
    TryUInt64ToDecStr: tryFormatDigits,
    UInt32ToDecStr_NoSmallNumberCheck: digitsOf,
  },
  'System.Numerics.BitOperations': { RotateLeft: rotateLeft },
};
