import { asInt, asNumber } from '../slots';
import type { Linker, Linkers } from './site';

const load: Linker =
  ({ storage }) =>
  (activation) => {
    activation.push(activation.machine.heap.load(storage, activation.popAddress()));
  };

const store: Linker =
  ({ storage }) =>
  (activation) => {
    const slot = activation.pop();
    activation.machine.heap.store(storage, activation.popAddress(), slot);
  };

export const pointers: Linkers = {
  ldind: load,
  ldobj: load,
  stind: store,
  stobj: store,
  initobj:
    ({ storage }) =>
    (activation) => {
      activation.machine.heap.store(storage, activation.popAddress(), storage.zero);
    },
  cpobj:
    ({ storage }) =>
    (activation) => {
      const from = activation.popAddress();
      activation.machine.heap.copy(activation.popAddress(), from, storage.size);
    },
  cpblk: () => (activation) => {
    const size = asNumber(activation.pop());
    const from = activation.popAddress();
    activation.machine.heap.copy(activation.popAddress(), from, size);
  },
  initblk: () => (activation) => {
    const size = asNumber(activation.pop());
    const byte = asInt(activation.pop());
    activation.machine.heap.fill(activation.popAddress(), size, byte);
  },
  localloc: () => (activation) => {
    const size = asNumber(activation.pop());
    activation.machine.budget.touch(size);
    activation.push(BigInt(activation.reserve(Buffer.alloc(size))));
  },
};
