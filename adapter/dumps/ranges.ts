import { firstWhere } from '../metadata/search';

export interface Range {
  start: number;
  size: number;
}

/** Ranges of addresses, for look-up. Where two overlap, the one that starts later counts from its start. */
export class Ranges<Item extends Range> {
  private readonly items: Item[] = [];
  private isSorted = true;

  /** One that lies beyond the addresses of any program is left out. */
  add(item: Item): void {
    if (item.size <= 0 || !Number.isSafeInteger(item.start + item.size)) return;
    this.items.push(item);
    this.isSorted = false;
  }

  at(address: number): Item | undefined {
    const item = this.items[this.countUpTo(address) - 1];
    return item && address < item.start + item.size ? item : undefined;
  }

  /** The start of the first one after this address. */
  nextStart(address: number): number {
    return this.items[this.countUpTo(address)]?.start ?? Infinity;
  }

  private countUpTo(address: number): number {
    if (!this.isSorted) this.items.sort((one, other) => one.start - other.start);
    this.isSorted = true;
    return firstWhere(this.items.length, (index) => (this.items[index]?.start ?? Infinity) > address);
  }
}
