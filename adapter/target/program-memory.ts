import type { ReadMemory } from '../platform/memory';
import type { TypeId } from '../cordebug/type';
import { unreadableMemory } from '../errors/runtime';
import { notAnObject, tooLarge } from '../errors/values';
import { type Address, addressIn, type Memory, offsetAddress, pointerSize } from './memory';
import type { MemoryGaps } from './process-host';
import type { Type } from './types/type';

const pageSize = 4096;
const mostPages = 4096;
const largestRead = 2 ** 30;

/** The program's memory while it is stopped. Small reads are served from whole pages, cached until it runs again. */
export class ProgramMemory implements Memory {
  epoch = 0;
  private readonly pages = new Map<number, Buffer>();

  constructor(
    private readonly readInto: ReadMemory,
    private readonly typeOf: (id: TypeId) => Type | undefined,
    private readonly gaps?: MemoryGaps,
  ) {}

  read(address: Address, size: number): Buffer {
    if (!Number.isSafeInteger(address) || address < 0) throw unreadableMemory(address);
    const offset = address % pageSize;
    if (size <= 0 || offset + size > pageSize) return this.readDirectly(address, size);
    const start = address - offset;
    let page = this.pages.get(start);
    // Work that has filled the cache is reading scattered objects, and would not come back to their pages.
    if (!page && this.pages.size === mostPages) return this.readDirectly(address, size);
    if (!page) {
      page = Buffer.allocUnsafeSlow(pageSize);
      // A minidump can have a part of a page.
      if (this.readInto(start as Address, page) < pageSize) return this.readDirectly(address, size);
      this.pages.set(start, page);
    }
    return page.subarray(offset, offset + size);
  }

  typeAt(object: Address): Type {
    const word = addressIn(this.read(object, pointerSize));
    // The collector keeps its marks in the low bits.
    const type = this.typeOf((word - (word % pointerSize)) as TypeId);
    if (!type) throw notAnObject(object);
    return type;
  }

  /** To be called when the program has run, or has been written to. */
  forget(): void {
    this.epoch++;
    this.pages.clear();
  }

  private readDirectly(address: Address, size: number): Buffer {
    if (size < 0 || size > largestRead) throw tooLarge(size);
    const bytes = Buffer.allocUnsafe(size);
    const count = size > 0 ? this.readInto(address, bytes) : 0;
    if (count < size) throw this.gaps?.failureAt(offsetAddress(address, count)) ?? unreadableMemory(address);
    return bytes;
  }
}
