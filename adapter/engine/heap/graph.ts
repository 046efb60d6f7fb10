// The references between objects, as the collector itself finds them: by the map that lies before each method table.
// Millions of objects are read here, so nothing is allocated for one.
import type { TypeId } from '../../cordebug/type';
import { heapLayoutUnknown } from '../../errors/heap';
import { MethodTable, ReferenceMap } from '../../runtime/structures';
import { type Address, ObjectLayout, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Type } from '../../target/types/type';

const pageSize = 4096;
const pagesKept = 8192;
const pagesAhead = 16;

/** Where the objects of one type have their references. */
export interface Layout {
  readonly id: TypeId;
  /** Counts the layouts from 0. */
  readonly index: number;
  readonly type: Type | undefined;
  readonly baseSize: number;
  /** Of an array. Otherwise 0. */
  readonly elementSize: number;
  /** Each is an offset, and a size to which the object's own is to be added. */
  readonly runs: readonly { offset: number; size: number }[];
  /** For an array of structs: from `start` on, so many references and then so many other bytes, again and again. */
  readonly pattern?: { start: number; parts: { count: number; skip: number }[] };
}

export class ObjectGraph {
  private readonly pages = Buffer.allocUnsafeSlow(pagesKept * pageSize);
  private readonly halves = new Int32Array(this.pages.buffer);
  private readonly pageNumbers = new Float64Array(pagesKept).fill(-1);
  private readonly layouts = new Map<number, Layout>();
  private lastLoaded = -1;
  private latest: Layout | undefined;

  /** `types` has those of all objects, so that a word which is no reference leads nowhere. */
  constructor(
    private readonly target: Target,
    private readonly types: ReadonlyMap<TypeId, Type | undefined>,
  ) {
    if (!target.profile.assumes('referenceMaps')) throw heapLayoutUnknown(target.profile.version);
  }

  /** What cannot be read is 0. */
  wordAt(address: number): number {
    const at = this.indexOf(address);
    return (this.halves[at + 1] ?? 0) * 2 ** 32 + ((this.halves[at] ?? 0) >>> 0);
  }

  intAt(address: number): number {
    return this.halves[this.indexOf(address)] ?? 0;
  }

  /** Nothing where there is no object. */
  layoutOf(object: number): Layout | undefined {
    const word = this.wordAt(object);
    // The collector keeps its marks in the low bits.
    const id = (word - (word & (pointerSize - 1))) as TypeId;
    if (this.latest?.id === id) return this.latest;
    let layout = this.layouts.get(id);
    if (!layout && this.types.has(id)) this.layouts.set(id, (layout = this.readLayout(id)));
    return (this.latest = layout);
  }

  /** Those that are not null. */
  forEachReference(object: number, layout: Layout, visit: (referent: number, offset: number) => void): void {
    const { baseSize, elementSize, runs, pattern } = layout;
    if (runs.length === 0 && !pattern) return;
    const size = baseSize + (elementSize && elementSize * this.intAt(object + ObjectLayout.length));
    for (const run of runs) this.visitRun(object, run.offset, run.offset + run.size + size, visit);
    if (!pattern) return;
    // An object's size counts the word before it.
    for (let offset = pattern.start; offset < size - pointerSize;) {
      for (const { count, skip } of pattern.parts) {
        this.visitRun(object, offset, offset + count * pointerSize, visit);
        offset += count * pointerSize + skip;
      }
    }
  }

  private visitRun(
    object: number,
    start: number,
    end: number,
    visit: (referent: number, offset: number) => void,
  ): void {
    for (let offset = start; offset < end; offset += pointerSize) {
      const referent = this.wordAt(object + offset);
      if (referent !== 0) visit(referent, offset);
    }
  }

  private indexOf(address: number): number {
    const page = Math.floor(address / pageSize);
    const slot = page & (pagesKept - 1);
    if (this.pageNumbers[slot] !== page) this.load(page, slot);
    return (slot * pageSize + (address - page * pageSize)) >> 2;
  }

  private load(page: number, slot: number): void {
    const isOnward = page > this.lastLoaded && page <= this.lastLoaded + pagesAhead / 4;
    const count = Math.min(isOnward ? pagesAhead : 1, pagesKept - slot);
    const bytes = this.pages.subarray(slot * pageSize, (slot + count) * pageSize);
    const address = (page * pageSize) as Address;
    const read = (into: Buffer): number =>
      address > 0 && Number.isSafeInteger(address) ? this.target.host.readMemory(address, into) : 0;
    // Some systems give nothing of a range that ends in a hole.
    const isWhole = read(bytes) === bytes.length;
    const first = bytes.subarray(0, pageSize);
    if (!isWhole && (count === 1 || read(first) < pageSize)) first.fill(0);
    for (let ahead = 0; ahead < count; ahead++)
      this.pageNumbers[slot + ahead] = isWhole || ahead === 0 ? page + ahead : -1;
    this.lastLoaded = page + count - 1;
  }

  private readLayout(id: TypeId): Layout {
    const flags = this.intAt(id + MethodTable.flags);
    const plain = {
      id,
      index: this.layouts.size,
      type: this.types.get(id),
      baseSize: this.intAt(id + MethodTable.baseSize),
      elementSize: flags & MethodTable.hasElements ? flags & MethodTable.elementSizeMask : 0,
      runs: [],
    };
    if (!(flags & MethodTable.hasReferences)) return plain;
    // The map grows downwards. A negative count means a pattern.
    const count = this.intAt(id - ReferenceMap.count);
    const first = id - ReferenceMap.firstRun;
    if (count >= 0) {
      const runs = Array.from({ length: Math.min(count, plain.baseSize) }, (_, index) => ({
        size: this.wordAt(first - index * ReferenceMap.runSize),
        offset: this.wordAt(first - index * ReferenceMap.runSize + pointerSize),
      }));
      return { ...plain, runs };
    }
    const parts = Array.from({ length: Math.min(-count, plain.elementSize) }, (_, index) => ({
      count: this.intAt(first - index * pointerSize),
      skip: this.intAt(first - index * pointerSize + 4),
    }));
    const isSound = parts.length > 0 && parts.every((part) => part.count > 0 && part.skip >= 0);
    return isSound ? { ...plain, pattern: { start: this.wordAt(first + pointerSize), parts } } : plain;
  }
}
