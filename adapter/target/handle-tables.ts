// The server GC has a table of handles for each processor. The debugging libraries read only as many of them as it has heaps,
// and it starts with one heap and adds more as it needs them. Statics hang on handles, so the other tables are read here.
import { type Handle, handleKinds, sosOf } from '../cordebug/sos';
import { attempt } from '../errors/failure';
import { platform } from '../platform';
import { HandleSegment, HandleTableMap } from '../runtime/structures';
import { type Address, addressIn, offsetAddress, pointerSize } from './memory';
import type { Target } from './target';

const pageSize = 4096;
const mostTables = 4096;
const mostSegments = 2 ** 20;

class Tables {
  /** Both a segment's and a table's layout depend on how many kinds of handle the runtime has. */
  constructor(
    private readonly target: Target,
    private readonly kinds: number,
  ) {}

  /** Nothing unless it is one. */
  tableOf(segment: number): number | undefined {
    const table = this.wordAt(segment + this.next + pointerSize);
    return this.isTable(table) ? table : undefined;
  }

  /** All that are listed with `known`. The list is found by its shape among the runtime's static variables. */
  beside(known: number): number[] | undefined {
    const { readMemory, runtimeBase } = this.target.host;
    for (const { start, bytes } of platform.runtimes.zeroedSections(readMemory, runtimeBase)) {
      // A dump may lack a page of them, and a read ends at the first that it lacks.
      for (let at = (0 - start) & (pageSize - 1); at < bytes.length; at += pageSize)
        readMemory(offsetAddress(start, at), bytes.subarray(at, at + pageSize));
      for (let at = (0 - start) & (pointerSize - 1); at + HandleTableMap.size <= bytes.length; at += pointerSize) {
        if (bytes.readUInt32LE(at + HandleTableMap.capacity) !== HandleTableMap.firstCapacity) continue;
        const list = this.wordAt(this.wordAt(addressIn(bytes, at)));
        const tables: number[] = [];
        for (
          let next;
          tables.length < mostTables && this.isTable((next = this.wordAt(list + tables.length * pointerSize)));
        )
          tables.push(next);
        if (tables.includes(known)) return tables;
      }
    }
    return undefined;
  }

  *handlesIn(table: number): Generator<Handle, void> {
    const { blocks, blockSize, kindOfBlock, dataOfBlock, firstBlock } = HandleSegment;
    const read = (address: number, size: number): Buffer => this.target.memory.read(address as Address, size);
    let segment = this.firstSegmentOf(table);
    for (let count = 0; segment !== 0 && count < mostSegments; count++, segment = this.wordAt(segment + this.next)) {
      const header = read(segment, dataOfBlock + blocks);
      const blockAt = (block = 0): number => segment + firstBlock + block * blockSize;
      for (let block = 0; block < blocks; block++) {
        const kind = handleKinds[header.readUInt8(kindOfBlock + block)];
        if (!kind) continue;
        const objects = read(blockAt(block), blockSize);
        const dependents = kind === 'dependent' ? read(blockAt(header[dataOfBlock + block]), blockSize) : undefined;
        for (let at = 0; at < blockSize; at += pointerSize) {
          if (addressIn(objects, at) !== 0)
            yield { address: blockAt(block) + at, kind, dependent: dependents ? addressIn(dependents, at) : 0 };
        }
      }
    }
  }

  private get next(): number {
    return HandleSegment.listsOfKinds + HandleSegment.bytesOfKind * this.kinds;
  }

  private firstSegmentOf(table: number): number {
    return this.wordAt(table + Math.ceil(this.kinds / 2) * pointerSize);
  }

  private isTable(table: number): boolean {
    const segment = this.firstSegmentOf(table);
    return (
      segment !== 0 && segment % HandleSegment.size === 0 && this.wordAt(segment + this.next + pointerSize) === table
    );
  }

  private wordAt(address: number): number {
    return attempt(() => addressIn(this.target.memory.read(address as Address, pointerSize))) ?? 0;
  }
}

/** The runtime's GC handles. Weak ones may be left out. */
export function* allHandles(target: Target): Generator<Handle, void> {
  const segments = new Set<number>();
  for (const handle of sosOf(target.process).handles()) {
    segments.add(handle.address - (handle.address % HandleSegment.size));
    yield handle;
  }
  const [first] = segments;
  if (first === undefined || !target.profile.assumes('handleTables')) return;
  for (const tables of HandleSegment.countsOfKinds.map((kinds) => new Tables(target, kinds))) {
    const known = tables.tableOf(first);
    const all = known === undefined ? undefined : attempt(() => tables.beside(known));
    if (!all) continue;
    const listed = new Set([...segments].map((segment) => tables.tableOf(segment)));
    for (const table of all) if (!listed.has(table)) yield* tables.handlesIn(table);
    return;
  }
  target.profile.refute('handleTables');
}
