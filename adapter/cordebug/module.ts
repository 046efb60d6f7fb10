import { platform } from '../platform';
import type { Address } from '../platform/memory';
import { CorFunction } from './code';
import { type Com, CorObject, disposableList, interfaceId, wideText } from './com';
import { CorClass } from './type';

const module2 = interfaceId('7FCC5FB5-49C0-41de-9938-3B88B5B9ADD7');
const module4 = interfaceId('FF8B8EAF-25CD-4316-8859-84416DE4402E');
const metadataTables2 = interfaceId('BADB5F70-58DA-43a9-A1C6-D74819F19B15');
const Slot = {
  baseAddress: 4,
  getName: 6,
  getFunction: 9,
  getClass: 11,
  getMetadata: 14,
  isDynamic: 16,
  getSize: 18,
  isInMemory: 19,
};
const Module2Slot = { setJmcStatus: 3, applyChanges: 4, setJitFlags: 5, getJitFlags: 6, resolveAssembly: 7 };
const Module4Slot = { isMappedLayout: 3 };
const AssemblySlot = { enumerateModules: 5 };
const ClassSlot = { getModule: 3 };
const Tables2Slot = { storage: 22 };

const optimizationDisabled = 3;
const editable = 7;
/** Of the library's object for a module, for its count of edits. */
const searchedBytes = 256;
const longestName = 4096;

export class CorModule extends CorObject {
  /** How many edits it has had, and the places in the library's object that have counted each of them. */
  private editCount: { edits: number; offsets: number[] } | undefined;

  static of(definition: CorClass): CorModule {
    return new CorModule(definition.com.object(ClassSlot.getModule));
  }

  /** Takes an ICorDebugAssembly. */
  static allIn(assembly: Com): CorModule[] {
    return assembly.objects(AssemblySlot.enumerateModules).map((module) => new CorModule(module));
  }

  /** Its path, or a plain name where it has no file. */
  get name(): string {
    const text = Buffer.alloc(longestName * 2);
    this.com.call(Slot.getName, longestName, new Uint32Array(1), text);
    return wideText(text);
  }

  get baseAddress(): Address {
    return this.com.addressFrom(Slot.baseAddress);
  }

  get size(): number {
    return this.com.number(Slot.getSize);
  }

  get isDynamic(): boolean {
    return this.com.flag(Slot.isDynamic);
  }

  get isInMemory(): boolean {
    return this.com.flag(Slot.isInMemory);
  }

  /** Whether its sections lie at their virtual addresses rather than as in the file. */
  get isMapped(): boolean {
    using module = this.com.as(module4);
    return module.flag(Module4Slot.isMappedLayout);
  }

  get isOptimized(): boolean {
    using module = this.com.as(module2);
    return (module.number(Module2Slot.getJitFlags) & optimizationDisabled) !== optimizationDisabled;
  }

  /** Works only during the module's LoadModule callback. */
  disableOptimization(): void {
    using module = this.com.as(module2);
    module.call(Module2Slot.setJitFlags, optimizationDisabled);
  }

  /** Works only during the module's LoadModule callback. */
  allowEdits(): void {
    using module = this.com.as(module2);
    module.call(Module2Slot.setJitFlags, editable);
  }

  applyChanges(metadata: Buffer, il: Buffer): void {
    // The library crashes if it has not opened the module's metadata before.
    this.com.object(Slot.getMetadata, metadataTables2)[Symbol.dispose]();
    using module = this.com.as(module2);
    const before = platform.ownProcess.probeMemory(this.identity, searchedBytes);
    module.call(Module2Slot.applyChanges, metadata.length, metadata, il.length, il);
    const after = platform.ownProcess.probeMemory(this.identity, searchedBytes);
    const offsets = this.editCount?.offsets ?? Array.from({ length: searchedBytes / 4 }, (_, word) => word * 4);
    const edits = (this.editCount?.edits ?? 0) + 1;
    const isCount = (at: number): boolean => before.readUInt32LE(at) === edits - 1 && after.readUInt32LE(at) === edits;
    this.editCount = { edits, offsets: offsets.filter(isCount) };
  }

  /**
   * The library refuses to detach while it counts an edit of any module, though the runtime goes on well without it. This
   * sets the count to 0, as the out parameter of a question whose answer is no.
   */
  disownEdits(): void {
    // A table that was empty before the first edit has counted that too, and lies before it.
    const offset = this.editCount?.offsets.at(-1);
    if (offset !== undefined) this.com.attempt(Slot.isDynamic, this.identity + offset);
  }

  setJmcStatus(isUserCode: boolean): void {
    using module = this.com.as(module2);
    module.call(Module2Slot.setJmcStatus, Number(isUserCode), 0, 0);
  }

  function(token: number): CorFunction {
    return new CorFunction(this.com.object(Slot.getFunction, token));
  }

  class(token: number): CorClass {
    return new CorClass(this.com.object(Slot.getClass, token));
  }

  /** The identity of the module that the runtime bound an assembly reference to. Fails until it has. */
  boundModule(assemblyRef: number): number | undefined {
    using module = this.com.as(module2);
    using assembly = module.object(Module2Slot.resolveAssembly, assemblyRef);
    using modules = disposableList(CorModule.allIn(assembly));
    return modules[0]?.identity;
  }

  /** For a dynamic module, whose metadata only the runtime has. The debugging library renews its copy with each type. */
  metadataBytes(): Buffer {
    using tables = this.com.object(Slot.getMetadata, metadataTables2);
    const start = new BigUint64Array(1);
    const size = tables.number(Tables2Slot.storage, start);
    return platform.ownProcess.copyMemory(Number(start[0]), size);
  }
}
