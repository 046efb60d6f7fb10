// A dump names its files by their paths on another machine, and holds only parts of them. A file of this machine stands
// in for one only if it is of the same build.
import path from 'node:path';
import { gaps } from '../errors/dumps';
import type { ByteSource } from '../metadata/pe-image';
import { platform } from '../platform';
import type { Address } from '../platform/memory';
import { nugetPackages, runtimePacks, sharedFrameworks, versionsIn } from '../platform/installed';
import type { SymbolStores } from '../symbols/stores';
import { isPlainName } from '../symbols/wanted-pdb';
import { type Dump, fileNameOf, type NativeImage } from './dump';
import { idOfFile, openIfFile } from './files';
import { peFormat, sectionsOf } from './pe';
import { type Range, Ranges } from './ranges';
import { relocated } from './relocated';

export interface DumpedAssembly {
  path: string;
  base: Address;
  size: number;
  isMapped: boolean;
}

const frameworks = ['Microsoft.NETCore.App', 'Microsoft.AspNetCore.App', 'Microsoft.WindowsDesktop.App'];
const isOfFramework = (name: string): boolean => /^(System|Microsoft|netstandard|mscorlib)\./.test(name);
const deepestEnding = 12;
const zeros: ByteSource = { read: (_, length) => Buffer.alloc(length) };

/** Those of the installed shared frameworks, and of the runtime packs that have been restored. */
function frameworkFolders(): string[] {
  const { identifier } = platform.runtimes;
  return frameworks.flatMap((framework) => [
    ...sharedFrameworks(platform.paths, framework),
    ...runtimePacks(platform.paths, framework, identifier).flatMap((pack) => [
      ...versionsIn(pack, 'lib'),
      path.join(pack, 'native'),
    ]),
  ]);
}

export class ProgramFiles {
  /** The names of the assemblies that are neither here nor whole in the dump. */
  readonly missing: string[] = [];
  private readonly incomplete = new Ranges<Range & { name: string }>();
  private frameworkFolders: string[] | undefined;

  constructor(
    private readonly dump: Dump,
    private readonly stores: SymbolStores,
    private readonly libraryFolder: string,
  ) {}

  /** Lets the runtime's file, if it is here, supply the constants that the dump has left out. */
  supplyRuntime({ path: named, base, id }: NativeImage): void {
    const { format, memory } = this.dump;
    const source = openIfFile(this.find(named, (file) => idOfFile(format, file) === id) ?? '');
    if (source) memory.back(base, format.constantRanges(source), source);
  }

  /** Gives the path of the assembly's file on this machine, if it has one of its own. */
  async supplyAssembly(assembly: DumpedAssembly): Promise<string | undefined> {
    const { memory } = this.dump;
    const { base, size, isMapped } = assembly;
    const name = fileNameOf(assembly.path);
    const id = peFormat.idOf(memory.from(base));
    const isWhole =
      id !== undefined &&
      sectionsOf(memory.from(base), isMapped).every(({ distance, size }) => memory.holds(base + distance, size));

    const local = id && this.find(assembly.path, (each) => idOfFile(peFormat, each) === id, id);
    const file = local ?? (id && !isWhole ? await this.download(name, id) : undefined);
    const source = file ? openIfFile(file) : undefined;
    // A precompiled assembly has its tables, which never change, in its writable section.
    if (source) memory.back(base, sectionsOf(source, isMapped), isMapped ? relocated(source, base) : source);
    // The decompiler takes an image whole, and a dump leaves out the space between its sections.
    else if (isWhole) memory.back(base, [{ distance: 0, fileOffset: 0, size }], zeros);
    else {
      this.missing.push(name);
      this.incomplete.add({ start: base, size, name });
    }
    return file;
  }

  /** Why there is nothing at this address, if it lies in an assembly. */
  gapAt(address: number): string | undefined {
    const assembly = this.incomplete.at(address);
    return assembly && gaps.assembly(assembly.name);
  }

  private async download(name: string, id: string): Promise<string | undefined> {
    if (!isPlainName(name)) return undefined;
    const file = this.cachedFile(name, id);
    const fits = (source: ByteSource): boolean => peFormat.idOf(source) === id;
    const failures = await this.stores.binaries.download({ name, key: id, file, isPublic: isOfFramework(name), fits });
    return failures ? undefined : file;
  }

  /** The folder's name keeps the cache's layout, and the file's is that of the assembly. */
  private cachedFile(name: string, id: string): string {
    return this.stores.cache.pdbFile([name.toLowerCase(), id, name]);
  }

  private find(named: string, fits: (file: string) => boolean, key?: string): string | undefined {
    if (!isPlainName(fileNameOf(named))) return undefined;
    for (const file of this.candidates(named, key)) if (fits(file)) return file;
    return undefined;
  }

  private *candidates(named: string, key: string | undefined): Generator<string, void> {
    const name = fileNameOf(named);
    const parts = named.split(/[\\/]/).slice(-deepestEnding).filter(isPlainName);
    const { folders } = this.stores.options;
    // A search folder may be a copy of the program's folder, or of any above that.
    for (const folder of folders) for (let at = parts.length; at-- > 0;) yield path.join(folder, ...parts.slice(at));
    if (path.isAbsolute(named) && this.stores.mayOpen(named)) yield path.normalize(named);
    yield path.join(this.libraryFolder, name);
    if (!key) return;
    for (const folder of folders) yield path.join(folder, name.toLowerCase(), key, name.toLowerCase());
    for (const folder of (this.frameworkFolders ??= frameworkFolders())) yield path.join(folder, name);
    // Most packages have the name of their assembly.
    for (const version of versionsIn(nugetPackages(), path.parse(name).name.toLowerCase()))
      for (const folder of versionsIn(version, 'lib')) yield path.join(folder, name);
    yield this.cachedFile(name, key);
  }
}
