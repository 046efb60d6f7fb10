import path from 'node:path';
import type { Com } from '../cordebug/com';
import { CorModule } from '../cordebug/module';
import { fileNameOf } from '../dumps/dump';
import { idOfFile } from '../dumps/files';
import type { OpenedDump } from '../dumps/opened-dump';
import { heapNotInDump, notInDump } from '../errors/dumps';
import { lazy } from '../metadata/memo';
import { platform } from '../platform';
import { isPlainName } from '../symbols/wanted-pdb';
import type { ProcessHost } from './process-host';

/** It goes by its file on this machine. The path in the dump may by now be that of another build, or of anything. */
class DumpedModule extends CorModule {
  constructor(
    com: Com,
    private readonly opened: OpenedDump,
  ) {
    super(com);
  }

  /** One that has no file here is named as a member of the dump, like an assembly in a single-file program. */
  override get name(): string {
    if (this.isDynamic || this.isInMemory) return super.name;
    const { assemblyFiles, dump } = this.opened;
    const name = fileNameOf(super.name);
    return assemblyFiles.get(this.baseAddress) ?? path.join(dump.file.path, isPlainName(name) ? name : 'unnamed');
  }
}

/** The program that a dump has recorded. */
export function dumpedProcess(opened: OpenedDump): ProcessHost {
  const { dump, process, libraryFolder } = opened;
  const startUp = lazy(() => dump.startUp());
  const rankOf = (threadId: number): number => (threadId === dump.mainThreadId ? 0 : threadId);
  return {
    pid: dump.pid,
    mainThreadId: dump.mainThreadId,
    process,
    readMemory: dump.memory.read,
    runtimeBase: opened.runtimeBase,
    // The library lists them in no order.
    threads: () => process.threads().sort((one, other) => rankOf(one.id) - rankOf(other.id)),
    modules: () => process.modules().map(({ com }) => new DumpedModule(com, opened)),
    processName() {
      const executable = fileNameOf(dump.images[0]?.path ?? '').replace(/\.exe$/i, '');
      const dll = executable === 'dotnet' ? startUp()?.args.find((each) => /\.dll$/i.test(each)) : undefined;
      return dll ? path.parse(fileNameOf(dll)).name : executable;
    },
    environment: () => startUp()?.variables,
    // The folder of the core library may be one that the dump has named, from which no code is loaded.
    openIcu: () =>
      platform.aids.icuOfDump?.(
        libraryFolder,
        dump.images.map((image) => fileNameOf(image.path)),
        (file) => {
          const id = idOfFile(dump.format, file);
          return id !== undefined && dump.images.some((image) => image.id === id);
        },
      ),
    openNls: () => undefined,
    isEndToBlame: () => false,
    gaps: {
      failureAt(address) {
        const gap = opened.gapAt(address);
        return gap === undefined ? undefined : notInDump(address, gap);
      },
      requireHeap() {
        if (opened.heapGap) throw heapNotInDump(opened.heapGap);
      },
    },
  };
}
