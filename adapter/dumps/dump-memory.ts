import type { ByteSource } from '../metadata/pe-image';
import type { ConstantRange } from './dump';
import type { DumpFile } from './dump-file';
import { type Range, Ranges } from './ranges';

interface Stored extends Range {
  source: ByteSource;
  offset: number;
}

const pageSize = 4096;
const mostPages = 2048;
/** A read is made in parts, so that it needs little memory beside its own buffer. */
const largestPart = 2 ** 20;

/** The program's memory: what the dump holds, and else the constant parts of those of its files that have been found. */
export class DumpMemory {
  private readonly held = new Ranges<Stored>();
  private readonly backed = new Ranges<Stored>();
  /** What the headers promise, and the file ends before. */
  private readonly lost = new Ranges<Range>();
  private readonly pages = new Map<number, Buffer>();

  constructor(private readonly file: DumpFile) {}

  /** Notes that the dump has these bytes at this offset. */
  add(start: number, size: number, offset: number): void {
    const { file } = this;
    if (size === 0) return;
    file.expect(offset, size);
    const present = Math.max(0, Math.min(size, file.size - offset));
    this.held.add({ start, size: present, source: file.source, offset });
    this.lost.add({ start: start + present, size: size - present });
  }

  /** Lets a file stand in for what the dump lacks of the image at `base`. */
  back(base: number, ranges: ConstantRange[], source: ByteSource): void {
    for (const { distance, fileOffset, size } of ranges)
      this.backed.add({ start: base + distance, size, source, offset: fileOffset });
    this.pages.clear();
  }

  /** Whether the dump itself has all of these bytes. */
  holds(start: number, size: number): boolean {
    let next = start;
    for (let range; next < start + size && (range = this.held.at(next));) next = range.start + range.size;
    return next >= start + size;
  }

  isLost(address: number): boolean {
    return this.lost.at(address) !== undefined;
  }

  /** Fills the buffer as far as it can, and tells how far. */
  readonly read = (address: number, buffer: Buffer): number => {
    let count = 0;
    while (count < buffer.length) {
      const part = this.partAt(address + count, Math.min(buffer.length - count, largestPart));
      if (!part?.length) break;
      count += part.copy(buffer, count);
    }
    return count;
  };

  /** As many of the bytes as are there. They must not be changed. Small reads are served from cached pages. */
  bytesAt(address: number, size: number): Buffer {
    const offset = address % pageSize;
    if (offset + size <= pageSize) {
      const page = this.pageAt(address - offset);
      // A minidump's ranges need not be whole pages.
      if (offset + size <= page.length) return page.subarray(offset, offset + size);
    }
    return this.copyOf(address, size);
  }

  /** The memory from `base` on, read as if it were a file. */
  from(base: number): ByteSource {
    return { read: (offset, length) => this.bytesAt(base + offset, length) };
  }

  private pageAt(start: number): Buffer {
    let page = this.pages.get(start);
    if (!page) {
      if (this.pages.size === mostPages) this.pages.clear();
      this.pages.set(start, (page = this.copyOf(start, pageSize)));
    }
    return page;
  }

  private copyOf(address: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(size);
    return bytes.subarray(0, this.read(address, bytes));
  }

  private partAt(address: number, most: number): Buffer | undefined {
    const range = this.held.at(address) ?? this.backed.at(address);
    if (!range) return undefined;
    const end = Math.min(range.start + range.size, this.held.nextStart(address));
    return range.source.read(range.offset + address - range.start, Math.min(most, end - address));
  }
}
