// .NET 8 keeps statics by module, in one block for the program and one for each thread. A generic or collectible type
// has a numbered entry in a table of that block. SOS's interfaces give only the blocks, so the rest is read from
// memory.
import { attempt } from '../errors/failure';
import { platform } from '../platform';
import { ModuleStaticsLayout } from '../runtime/structures';
import { type ReadWord, type Sos, type StaticBases, threadSize, wordSize } from './sos';
import type { TypeId } from './type';

const arrayHeader = 16;
const { MethodTable, Class, EntryTable } = ModuleStaticsLayout;
const entryInOptionalFields = Class.entryInOptionalFields + (platform.runtimes.hasComInterop ? Class.comFieldsSize : 0);
const coreModuleIndex = 0;

export class ModuleStatics {
  private blocksInThread: number | undefined;

  constructor(
    private readonly sos: Sos,
    private readonly read: ReadWord,
  ) {}

  initializationFlags(type: TypeId): number {
    const { module, token, entry } = this.placeOf(type);
    const { block, flags } = this.sos.staticsOfModule(module);
    const item =
      entry === undefined ? undefined : this.item(block + EntryTable.inModuleBlock, entry, EntryTable.entrySize);
    const at = entry === undefined ? flags + (token & 0xffffff) - 1 : item && item + EntryTable.flagsInEntry;
    return at ? this.read(at, 1) : 0;
  }

  /** The base address of the non-GC statics, or 0. For a type that is not collectible. */
  plainBase(type: TypeId): number {
    const { module, entry } = this.placeOf(type);
    const { block } = this.sos.staticsOfModule(module);
    if (entry === undefined) return block;
    return this.follow(this.item(block + EntryTable.inModuleBlock, entry, EntryTable.entrySize));
  }

  /** For a generic type that is not collectible. */
  threadStaticBases(type: TypeId, thread: number): StaticBases | undefined {
    const { module, entry } = this.placeOf(type);
    const blocks = (this.blocksInThread ??= this.findBlocksInThread());
    if (blocks === undefined || entry === undefined) return undefined;
    const block = this.follow(this.item(thread + blocks, this.sos.moduleIndex(module), wordSize));
    const plain = block && this.follow(this.item(block + EntryTable.inThreadBlock, entry, EntryTable.entrySize));
    // It starts with a handle to the array of the references.
    const array = this.follow(this.follow(plain));
    return { plain, references: array && array + arrayHeader };
  }

  private placeOf(type: TypeId): { module: number; token: number; entry?: number } {
    const { module, token, virtuals, hasDynamicStatics, class: ofClass } = this.sos.type(type);
    if (!hasDynamicStatics) return { module, token };
    // After a generic type's vtable come a pointer to its own static fields, which point back at it, and its number.
    const chunks = Math.ceil(virtuals / MethodTable.virtualsInChunk);
    for (let index = chunks; index < chunks + MethodTable.mostOptionalWords; index++) {
      const at = type + MethodTable.vtable + index * wordSize;
      if (attempt(() => this.follow(this.follow(at))) !== type) continue;
      return { module: this.follow(type + MethodTable.loaderModule), token, entry: this.follow(at + wordSize) };
    }
    const entry = this.follow(ofClass + Class.optionalFields) + entryInOptionalFields;
    return { module, token, entry: this.read(entry, 4) };
  }

  /**
   * The offset of the table of blocks in the runtime's `Thread` structure, found by searching for the core library's
   * block.
   */
  private findBlocksInThread(): number | undefined {
    for (const { address } of this.sos.threads()) {
      const block = attempt(() => this.sos.threadBlockOfModule(address, coreModuleIndex));
      for (let offset = 0; block && offset < threadSize; offset += wordSize) {
        if (attempt(() => this.follow(this.item(address + offset, coreModuleIndex, wordSize))) === block) return offset;
      }
    }
    return undefined;
  }

  /** The address of an item of a table, or 0. */
  private item(table: number, index: number, size: number): number {
    return index < this.follow(table + wordSize) ? this.follow(table) + index * size : 0;
  }

  private follow(address: number): number {
    return address && this.read(address);
  }
}
