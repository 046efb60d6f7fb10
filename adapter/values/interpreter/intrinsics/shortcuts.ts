// Methods whose IL would do, but which a query runs for each item, and which take many steps for little. Each takes the
// plain case, and leaves the rest, and whatever throws, to the IL.
import { type Address, ObjectLayout, offsetAddress, pointerSize } from '../../../target/memory';
import { namedPart } from '../../../target/types/type';
import type { Routine } from '../routine';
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

const rotated = (value: number, count: number): number => (value << count) | (value >>> -count);

/** Marvin32. The data is padded with a byte 0x80 and then zeros, and the last word is mixed in twice. */
function marvin(data: Buffer, low: number, high: number): number {
  const rest = data.length % 4;
  for (let at = 0; at <= data.length - rest + 4; at += 4) {
    if (at + 4 <= data.length) low = (low + data.readInt32LE(at)) | 0;
    else if (at <= data.length) low = (low + (rest ? data.readUIntLE(at, rest) : 0) + (0x80 << (8 * rest))) | 0;
    high ^= low;
    low = (rotated(low, 20) + high) | 0;
    high = rotated(high, 9) ^ low;
    low = (rotated(low, 27) + high) | 0;
    high = rotated(high, 19);
  }
  return low ^ high;
}

/** The algorithm is the runtime's own business, so its IL has the first word. */
const agreesWithIl = new WeakMap<Routine, boolean>();

/** The hash code of a string. The overload takes the data, its size in bytes, and the halves of the seed. */
const hashOfText: Intrinsic = (call) => {
  const agrees = agreesWithIl.get(call.routine);
  if (call.args.length !== 4 || agrees === false) return call.interpret();
  const hash = marvin(call.machine.heap.read(call.address(0), call.number(1)), call.number(2), call.number(3));
  if (agrees) return hash;
  const real = call.interpret();
  agreesWithIl.set(call.routine, real === hash);
  return real;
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
  'System.Marvin': { ComputeHash32: hashOfText },
};
