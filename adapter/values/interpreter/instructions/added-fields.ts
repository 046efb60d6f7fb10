import { offsetAddress } from '../../../target/memory';
import { holderOfAdded, offsetInHolder } from '../../added-fields';
import type { Activation } from '../activation';
import type { Step } from '../routine';
import { longOf } from '../slots';
import type { Site } from './site';

/** For a field that Hot Reload has added to a loaded class, and nothing for any other. */
export function accessAdded(site: Site, access: 'load' | 'store' | 'address'): Step | undefined {
  const { target, field } = site;
  if (!target.layouts.isAdded(field)) return undefined;
  const storage = site.storageOf(field.type);
  const popAddress = (activation: Activation) => {
    const { heap, overlay } = activation.machine;
    return offsetAddress(holderOfAdded(overlay, heap.nonNull(activation.popAddress()), field), offsetInHolder(field));
  };
  if (access === 'address') return (activation) => activation.push(longOf(popAddress(activation)));
  if (access === 'load')
    return (activation) => activation.push(activation.machine.heap.load(storage, popAddress(activation)));
  return (activation) => {
    const slot = activation.pop();
    activation.machine.heap.store(storage, popAddress(activation), slot);
  };
}
