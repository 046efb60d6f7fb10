import { disposableList, explainRefusals } from '../cordebug/com';
import { heapRegions } from '../cordebug/heap';
import { openVirtualProcess } from '../cordebug/open-virtual';
import type { CorProcess } from '../cordebug/process';
import { dumpNamesShare, dumpNotes, dumpRefused, dumpUnreadable, gaps, lackedByDump } from '../errors/dumps';
import { attempt } from '../errors/failure';
import { isRefusal, memoryFailures, RuntimeRefusal } from '../errors/runtime';
import { codeOf } from '../errors/symbols';
import { statOf } from '../launch/files';
import type { Address } from '../platform/memory';
import { targetName } from '../platform/shipped';
import { FileSource } from '../symbols/file-source';
import type { SymbolStores } from '../symbols/stores';
import type { Dump } from './dump';
import { DumpFile } from './dump-file';
import { type DumpedAssembly, ProgramFiles } from './program-files';
import { readDump } from './read-dump';
import { libraryFolderOf, type RuntimeBuild, runtimeBuildOf } from './runtime-build';

/** The library asks for as much as a number in the dump says. */
const largestRead = 2 ** 28;
/** No system maps anything below this, so a read there follows a null reference. */
const lowestAddress = 0x10000;

function openFile(path: string): DumpFile {
  const status = statOf(path);
  if (!status?.isFile()) throw dumpUnreadable(path, status ? 'it is not a file' : 'there is no such file');
  try {
    return new DumpFile(path, new FileSource(path), status.size);
  } catch (error) {
    throw dumpUnreadable(path, codeOf(error));
  }
}

/** Puts a failure to open a dump into words about the dump. */
export function explained<T>(file: DumpFile, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (file.isCutShort) throw file.cutShort();
    if (error instanceof RangeError) throw file.damaged('a size in it is impossible');
    throw error instanceof RuntimeRefusal ? dumpRefused(file.path, error.message) : error;
  }
}

/** A dump with its runtime's debugging library at work on it, and with the files that could be found for it. */
export class OpenedDump {
  readonly process: CorProcess;
  readonly runtimeBase: Address;
  /** Of this machine, by the base address of each assembly. */
  readonly assemblyFiles = new Map<number, string>();
  private readonly files: ProgramFiles;
  private hasHeap = true;
  /** The address at which a read of the library's last came short. */
  private lastMiss: number | undefined;

  static async open(path: string, stores: SymbolStores): Promise<OpenedDump> {
    const dump = readDump(openFile(path), targetName);
    const build = explained(dump.file, () => runtimeBuildOf(dump));
    const libraryFolder = await libraryFolderOf(dump, build, stores);
    const opened = explained(dump.file, () => new OpenedDump(dump, build, libraryFolder, stores));
    const assemblies = explained(dump.file, () => opened.assemblies());
    const remote = assemblies.find((assembly) => !stores.mayOpen(assembly.path));
    if (remote) throw dumpNamesShare(remote.path);
    await Promise.all(assemblies.map((assembly) => opened.supply(assembly)));
    opened.hasHeap = opened.holdsHeap();
    return opened;
  }

  private constructor(
    readonly dump: Dump,
    { image }: RuntimeBuild,
    readonly libraryFolder: string,
    stores: SymbolStores,
  ) {
    this.files = new ProgramFiles(dump, stores, libraryFolder);
    this.runtimeBase = image.base;
    this.files.supplyRuntime(image);
    explainRefusals((result) => this.explain(result));
    this.process = openVirtualProcess(libraryFolder, {
      platform: dump.corDebugPlatform,
      runtimeBase: image.base,
      readMemory: dump.memory.read,
      contextOf: (threadId) => dump.contextOf(threadId),
      bytesAt: (address, size) => {
        const bytes = dump.memory.bytesAt(address, Math.min(size, largestRead));
        if (bytes.length < size) this.lastMiss = address + bytes.length;
        return bytes;
      },
    });
  }

  /** What the user should know of what the dump lacks. */
  get notes(): string[] {
    const { file } = this.dump;
    const { missing } = this.files;
    return [
      ...(file.isCutShort ? [dumpNotes.cutShort(file.size, file.wholeSize)] : []),
      ...(this.heapGap === gaps.noHeap ? [dumpNotes.noHeap] : []),
      ...(missing.length > 0 ? [dumpNotes.assembliesMissing(missing.toSorted())] : []),
    ];
  }

  /** Why the heap is not all there. */
  get heapGap(): string | undefined {
    if (this.hasHeap) return undefined;
    return this.dump.file.isCutShort ? gaps.cutShort : gaps.noHeap;
  }

  /** Why nothing can be read at this address. Nothing where the program had no memory either, as far as is known. */
  gapAt(address: number): string | undefined {
    if (address < lowestAddress) return undefined;
    if (this.dump.memory.isLost(address)) return gaps.cutShort;
    return this.files.gapAt(address) ?? this.heapGap ?? gaps.other;
  }

  /** The library calls an object corrupt when it cannot read it. */
  private explain(result: number): string | undefined {
    const { lastMiss } = this;
    this.lastMiss = undefined;
    const gap = lastMiss !== undefined && memoryFailures.includes(result) ? this.gapAt(lastMiss) : undefined;
    return gap && lackedByDump(gap);
  }

  private assemblies(): DumpedAssembly[] {
    using modules = disposableList(this.process.modules());
    return modules.flatMap(
      (module) =>
        attempt(() => {
          if (module.isDynamic || module.isInMemory) return [];
          return { path: module.name, base: module.baseAddress, size: module.size, isMapped: module.isMapped };
        }) ?? [],
    );
  }

  private async supply(assembly: DumpedAssembly): Promise<void> {
    const file = await this.files.supplyAssembly(assembly);
    if (file) this.assemblyFiles.set(assembly.base, file);
  }

  private holdsHeap(): boolean {
    try {
      return heapRegions(this.process).every(({ start, end }) => this.dump.memory.holds(start, end - start));
    } catch (error) {
      // Any other refusal, as in the middle of a collection, speaks for itself when the heap is asked for.
      return !isRefusal(error, ...memoryFailures);
    }
  }
}
