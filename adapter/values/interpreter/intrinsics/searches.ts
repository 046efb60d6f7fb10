// The program makes each `SearchValues` for the vector instructions of its processor, which are not interpreted. Asking
// it about one item at a time needs none.
import { addressIn, offsetAddress, pointerSize } from '../../../target/memory';
import { asStruct, isZero } from '../slots';
import type { Call, Intrinsics } from './call';

function search(call: Call, from: 'first' | 'last', wanted: boolean): number {
  const { machine } = call;
  const { base } = call.routine.method.owner;
  const [item] = base?.args ?? [];
  if (!base || !item) return -1;
  const contains = machine.routine(base, 'Contains', 1);
  const storage = machine.storageOf(item);
  const span = asStruct(call.slot(1));
  const length = span.readInt32LE(pointerSize);
  for (let count = 0; count < length; count++) {
    const index = from === 'first' ? count : length - 1 - count;
    const value = machine.heap.load(storage, offsetAddress(addressIn(span), index * storage.size));
    if (isZero(machine.evaluate(contains, [call.slot(0), value])) !== wanted) return index;
  }
  return -1;
}

/** Those of every class that derives from `SearchValues<T>`. */
export const searchValuesMethods: Intrinsics[string] = {
  IndexOfAny: (call) => search(call, 'first', true),
  IndexOfAnyExcept: (call) => search(call, 'first', false),
  LastIndexOfAny: (call) => search(call, 'last', true),
  LastIndexOfAnyExcept: (call) => search(call, 'last', false),
  ContainsAny: (call) => search(call, 'first', true) >= 0,
  ContainsAnyExcept: (call) => search(call, 'first', false) >= 0,
};

export const searches: Intrinsics = {
  // Its bits are laid out for the processor. They only say that a character may be in the set, which is then checked.
  'System.Buffers.ProbabilisticMap': { IsCharBitSet: () => true },
};
