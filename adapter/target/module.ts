import path from 'node:path';
import type { CorModule } from '../cordebug/module';
import { attempt } from '../errors/failure';
import { assemblyNotLoaded } from '../errors/interpreter';
import type { MethodDef } from '../metadata/definitions';
import { type Manifest, readManifest } from '../metadata/manifest';
import type { Metadata } from '../metadata/metadata';
import { type ByteSource, PeImage } from '../metadata/pe-image';
import type { PortablePdb } from '../metadata/portable-pdb';
import { Table, tokenOf } from '../metadata/tokens';
import { type DebugInfo, DecompiledSymbols } from '../symbols/decompiled-symbols';
import { FileSource } from '../symbols/file-source';
import type { SymbolStores } from '../symbols/stores';
import { SymbolSearch } from '../symbols/symbol-search';
import { EditedImage } from './edits/edited-image';
import { EditedSymbols } from './edits/edited-symbols';
import { type Edit, ModuleEdits, type RunningVersion } from './edits/module-edits';
import { EmittedImage } from './emitted-image';
import { type Memory, offsetAddress } from './memory';

/** The debugger's own assembly, which is loaded into the program to run compiled expressions. */
export const residentAssembly = 'Sharpstep.Resident';

/** The one that runs its update handlers after an edit. */
export const hookAssembly = 'Sharpstep.Hook';

const assemblyRow = tokenOf(Table.Assembly, 1);
const debuggableAttribute = 'System.Diagnostics.DebuggableAttribute';
const disableOptimizations = 0x100;

/** The file that the runtime loaded a module from, if any. */
export function pathOf(native: CorModule): string | undefined {
  const { name } = native;
  return native.isInMemory || !path.isAbsolute(name) ? undefined : name;
}

/**
 * One loaded copy of an assembly. The same assembly in another load context is another module. A framework assembly can
 * have a module before the runtime loads it, so that its types keep their identity across the load.
 */
export class Module implements Disposable {
  /** Nothing for an assembly that was loaded from bytes or emitted. */
  readonly path: string | undefined;
  /** Whether Reflection.Emit made it. */
  readonly isEmitted: boolean;
  image: PeImage;
  /** Present once Hot Reload has changed it. */
  edits: ModuleEdits | undefined;
  readonly decompiled = new DecompiledSymbols();
  private readonly file: FileSource | undefined;
  private readonly source: ByteSource;
  private readonly builtImage: PeImage;
  private editedSymbols: EditedSymbols | undefined;
  private fileStem: string | undefined;
  private loadedAs: CorModule | undefined;
  private search: SymbolSearch | undefined;
  private optimized: boolean | undefined;
  private knownManifest: Manifest | undefined;

  /** `origin` is the runtime's module, the path of a file that it has not loaded yet, or an image that it never will. */
  constructor(
    readonly id: number,
    origin: CorModule | string | Buffer,
    memory: Memory,
    private readonly stores: SymbolStores,
  ) {
    const native = typeof origin === 'string' || Buffer.isBuffer(origin) ? undefined : origin;
    this.loadedAs = native;
    this.path = typeof origin === 'string' ? origin : native && pathOf(native);
    this.file = this.path === undefined ? undefined : openIfPresent(this.path);
    this.source = Buffer.isBuffer(origin)
      ? { read: (offset, length) => origin.subarray(offset, offset + length) }
      : (this.file ?? imageInMemory(this.native, memory));
    this.isEmitted = !this.file && !!native?.isDynamic;
    this.image = this.builtImage = this.isEmitted
      ? new EmittedImage(this.native, memory)
      : new PeImage(this.source, !this.file && native?.isMapped ? 'mapped' : 'file');
  }

  get isLoaded(): boolean {
    return this.loadedAs !== undefined;
  }

  get native(): CorModule {
    if (!this.loadedAs) throw assemblyNotLoaded(this.assemblyName);
    return this.loadedAs;
  }

  /** Such as `Orders.dll`. */
  get name(): string {
    return this.path === undefined ? (attempt(() => this.metadata.moduleName) ?? '') : path.basename(this.path);
  }

  /**
   * Such as `Orders`. It is taken from the file's name where there is one, which avoids reading every module's
   * metadata.
   */
  get assemblyName(): string {
    if (this.path === undefined) return this.metadata.assembly?.name ?? '';
    return (this.fileStem ??= path.parse(this.path).name);
  }

  /** Whether the debugger itself has made it. */
  get isOurs(): boolean {
    if (this.path?.endsWith(`${path.sep}${hookAssembly}.dll`)) return true;
    const name = this.path === undefined && !this.isEmitted ? (attempt(() => this.assemblyName) ?? '') : '';
    return name === residentAssembly || name.startsWith('Sharpstep.Expression.');
  }

  get metadata(): Metadata {
    return this.image.metadata;
  }

  get manifest(): Manifest {
    return (this.knownManifest ??= readManifest(this.source, this.image));
  }

  get symbols(): SymbolSearch {
    return (this.search ??= new SymbolSearch(this, this.stores));
  }

  get pdb(): PortablePdb | undefined {
    return this.symbols.pdb;
  }

  /** The PDB, or else the decompiler's symbols. Just My Code goes by the `pdb` alone. */
  get debugInfo(): DebugInfo {
    const { pdb, edits } = this;
    return pdb && edits ? (this.editedSymbols ??= new EditedSymbols(pdb, edits)) : (pdb ?? this.decompiled);
  }

  /** The same, for the version of a method that `method` stands for. */
  debugInfoOf({ version }: MethodDef): DebugInfo {
    const { debugInfo } = this;
    return version !== undefined && debugInfo instanceof EditedSymbols ? debugInfo.inVersion(version) : debugInfo;
  }

  get isOptimized(): boolean {
    return (this.optimized ??= attempt(() => this.native.isOptimized) ?? true);
  }

  /** Whether its IL is optimized, which stays so when the JIT is told not to optimize. */
  get isReleaseBuild(): boolean {
    const [modes] = attempt(() => this.metadata.attribute(assemblyRow, debuggableAttribute)?.arguments) ?? [0];
    return typeof modes === 'number' ? (modes & disableOptimizations) === 0 : this.isOptimized;
  }

  /** Nothing for a module that has a file. */
  copyOfImage(): { bytes: Buffer; isMapped: boolean } | undefined {
    return this.file ? undefined : { bytes: this.source.read(0, this.native.size), isMapped: this.native.isMapped };
  }

  /** To be called when the runtime has loaded its file. Takes ownership of `native`. */
  load(native: CorModule): void {
    this.loadedAs = native;
    this.optimized = undefined;
  }

  /** The program must be synchronized. Afterwards the target must forget what it knows of the module's definitions. */
  edit(edit: Edit, running: RunningVersion[]): void {
    if (edit.delta) this.native.applyChanges(edit.delta.metadata, edit.delta.il);
    (this.edits ??= new ModuleEdits(this.builtImage)).add(edit, running);
    this.editedSymbols = undefined;
    if (edit.delta) this.image = new EditedImage(this.source, this.builtImage, this.edits);
  }

  /** Works only during the module's LoadModule callback, and never for ReadyToRun code. */
  disableOptimization(): void {
    attempt(() => this.native.disableOptimization());
    this.optimized = undefined;
  }

  [Symbol.dispose](): void {
    this.edits?.[Symbol.dispose]();
    this.file?.[Symbol.dispose]();
    this.loadedAs?.[Symbol.dispose]();
  }
}

/** An assembly in a single-file bundle has a path but no file. */
function openIfPresent(file: string): FileSource | undefined {
  try {
    return new FileSource(file);
  } catch {
    return undefined;
  }
}

function imageInMemory(native: CorModule, memory: Memory): ByteSource {
  const { baseAddress, size } = native;
  return {
    read: (offset, length) => {
      const available = Math.max(0, Math.min(length, size - offset));
      return Buffer.from(memory.read(offsetAddress(baseAddress, offset), available));
    },
  };
}
