import { walkHeap } from '../../cordebug/heap';
import { attempt } from '../../errors/failure';
import { objectGone } from '../../errors/heap';
import { type Address, addressBytes } from '../../target/memory';
import { type Items, storedRow } from '../../values/display/row';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { Stop } from '../control/stop';
import type { Population, Report } from './census';

/**
 * No variable leads to it, so a handle follows it through the collections that a func-eval may cause. The handle is weak:
 * the object may be garbage, which must not come back to life.
 */
export function objectAt(stop: Stop, overlay: Overlay, address: Address): Value {
  const { host, process, types, memory } = stop.target;
  const { epoch } = memory;
  const handle = attempt(() => {
    using object = host.live && process.objectAt(address);
    return object && stop.own(object.createHandle('weak'));
  });
  return overlay.root(types.primitive('object'), () => {
    const now = memory.epoch === epoch ? address : handle?.referent;
    if (!now) throw objectGone();
    return { bytes: addressBytes(now) };
  }).actual;
}

/** The objects of one type, in the order of their addresses. */
export class ObjectList {
  private found: { epoch: number; addresses: Float64Array } | undefined;
  /** Those that the client has seen keep their numbers. */
  private readonly shown = new Map<number, Value>();

  constructor(
    private readonly stop: Stop,
    private readonly population: Population,
  ) {}

  items(overlay: Overlay, withProgress: (work: (report: Report) => void) => void): Items {
    const { target } = this.stop;
    if (this.found?.epoch !== target.memory.epoch) withProgress((report) => this.find(report));
    const addresses = this.found?.addresses ?? [];
    const valueAt = (index: number): Value => {
      const address = addresses[index];
      if (!this.shown.has(index) && address === undefined) throw objectGone();
      const value = this.shown.get(index) ?? objectAt(this.stop, overlay, address as Address);
      this.shown.set(index, value);
      return value;
    };
    return { count: this.population.count, at: (index) => storedRow(`[${index}]`, valueAt(index), undefined, true) };
  }

  private find(report: Report): void {
    const { process, memory } = this.stop.target;
    const { ids, count } = this.population;
    const addresses = new Float64Array(count);
    let length = 0;
    walkHeap(process, (object, id) => void (length < count && ids.has(id) && (addresses[length++] = object)), report);
    this.found = { epoch: memory.epoch, addresses: addresses.subarray(0, length) };
  }
}
