// A resumed call suspends again into the continuation that it came from, and saves only the variables that its own code
// may have changed since. What the debugger assigns would be undone at the next await, unless it is put there too.
import { attempt } from '../../../errors/failure';
import type { Frame } from '../../../target/frame';
import { type Address, addressIn, pointerSize } from '../../../target/memory';
import type { Target } from '../../../target/target';
import { Overlay } from '../../../values/overlay';
import type { Value } from '../../../values/value';
import { slotValues, type VariableHomes } from '../../../values/variables';
import { Continuation } from './continuation';
import { dispatcherOf, restOfChain } from './dispatcher';

/**
 * No variable has it, but the frame does. It is of the frame's method, and leads to the rest of the frame's chain.
 * Nothing if two fit, as the other is left over from another call.
 */
function resumedFrom(target: Target, frame: Frame): Continuation | undefined {
  const thread = target.threads.get(frame.threadId);
  const dispatcher = thread && dispatcherOf(thread, frame);
  const chain = dispatcher && restOfChain(target, dispatcher);
  if (!chain) return undefined;
  const bytes = target.memory.read(frame.stackAddress, dispatcher.stackAddress - frame.stackAddress);
  const words = Array.from({ length: bytes.length / pointerSize }, (_, at) => addressIn(bytes, at * pointerSize));
  const fits = (each: Continuation): boolean =>
    each.next?.address === chain.first?.address && each.point?.definition === frame.definition;
  const found = [...new Set<Address>(words)]
    .filter((word) => word !== 0 && word % pointerSize === 0)
    .map((word) => new Continuation(target, word))
    .filter((each) => attempt(() => fits(each)));
  return found.length === 1 ? found[0] : undefined;
}

export function keepChanges(target: Target, frame: Frame, store: (variable: Value, value: Value) => void): void {
  const continuation = frame.hasFixedHomes ? resumedFrom(target, frame) : undefined;
  const point = continuation?.point;
  if (!continuation || !point) return;
  const overlay = new Overlay(target);
  const homes: VariableHomes = {
    method: frame.method,
    sourceOffset: point.offset,
    locate: (slot) => continuation.locate(slot),
    exactType: (slot) => frame.exactType(slot),
  };
  const saved = slotValues(overlay, homes);
  for (const [index, value] of slotValues(overlay, frame).entries()) {
    const copy = saved[index];
    if (copy && attempt(() => !copy.bytes().equals(value.bytes()))) store(copy, value);
  }
}
