import { offsetAddress } from '../../../target/memory';
import type { Step } from '../routine';
import { longOf, asAddress, asStruct } from '../slots';
import { accessAdded } from './added-fields';
import type { Linkers, Site } from './site';

const offsetAt = ({ target, field }: Site): number => target.layouts.offsetOf(field);

export function loadField(site: Site): Step {
  const offset = offsetAt(site);
  const storage = site.storageOf(site.field.type);
  return (activation) => {
    const owner = activation.pop();
    const { heap } = activation.machine;
    if (typeof owner === 'object') activation.push(storage.read(asStruct(owner), offset));
    else activation.push(heap.load(storage, offsetAddress(heap.nonNull(asAddress(owner)), offset)));
  };
}

function storeField(site: Site): Step {
  const offset = offsetAt(site);
  const storage = site.storageOf(site.field.type);
  return (activation) => {
    const slot = activation.pop();
    const { heap } = activation.machine;
    heap.store(storage, offsetAddress(heap.nonNull(activation.popAddress()), offset), slot);
  };
}

function loadFieldAddress(site: Site): Step {
  const offset = offsetAt(site);
  return (activation) => activation.push(longOf(activation.machine.heap.nonNull(activation.popAddress()) + offset));
}

function loadStatic(site: Site): Step {
  const { field } = site;
  const storage = site.storageOf(field.type);
  return (activation) => {
    const { heap, statics } = activation.machine;
    activation.push(heap.load(storage, statics.addressOf(field)));
  };
}

function storeStatic(site: Site): Step {
  const { field } = site;
  const storage = site.storageOf(field.type);
  return (activation) => {
    const { heap, statics } = activation.machine;
    heap.store(storage, statics.addressOf(field), activation.pop());
  };
}

export const fields: Linkers = {
  ldfld: (site) => accessAdded(site, 'load') ?? loadField(site),
  stfld: (site) => accessAdded(site, 'store') ?? storeField(site),
  ldflda: (site) => accessAdded(site, 'address') ?? loadFieldAddress(site),
  ldsfld: loadStatic,
  stsfld: storeStatic,
  ldsflda:
    ({ field }) =>
    (activation) =>
      activation.push(longOf(activation.machine.statics.addressOf(field))),
};
