import path from 'node:path';
import type { CorModule } from '../cordebug/module';
import { attempt } from '../errors/failure';
import type { Metadata } from '../metadata/metadata';
import { type ByteSource, PeImage } from '../metadata/pe-image';
import type { PortablePdb } from '../metadata/portable-pdb';
import { FileSource } from '../symbols/file-source';
import { findLocalSymbols, type SymbolSearch } from '../symbols/local-symbols';
import { type Memory, offsetAddress } from './memory';

/** One loaded copy of an assembly that has an image. The same assembly in another load context is another module. */
export class Module implements Disposable {
  /** Nothing for an assembly that was loaded from bytes. */
  readonly path: string | undefined;
  readonly image: PeImage;
  private readonly file: FileSource | undefined;
  private search: SymbolSearch | undefined;
  private optimized: boolean | undefined;

  constructor(
    readonly id: number,
    readonly native: CorModule,
    memory: Memory,
  ) {
    const name = native.name;
    this.path = native.isInMemory || !path.isAbsolute(name) ? undefined : name;
    this.file = this.path === undefined ? undefined : openIfPresent(this.path);
    this.image = this.file
      ? new PeImage(this.file)
      : new PeImage(imageInMemory(native, memory), native.isMapped ? 'mapped' : 'file');
  }

  /** Such as `Orders.dll`. */
  get name(): string {
    return this.path === undefined ? this.metadata.moduleName : path.basename(this.path);
  }

  /** Such as `Orders`. A file is taken at its name, which spares reading the metadata of every module. */
  get assemblyName(): string {
    return this.path === undefined ? (this.metadata.assembly?.name ?? '') : path.parse(this.path).name;
  }

  get metadata(): Metadata {
    return this.image.metadata;
  }

  get symbols(): SymbolSearch {
    return (this.search ??= attempt(() => findLocalSymbols(this.image, this.path)) ?? unreadableImage);
  }

  get pdb(): PortablePdb | undefined {
    return this.symbols.pdb;
  }

  get isOptimized(): boolean {
    return (this.optimized ??= attempt(() => this.native.isOptimized) ?? true);
  }

  /** Works only while the module's load is being reported, and never for code that is precompiled. */
  disableOptimization(): void {
    attempt(() => this.native.disableOptimization());
    this.optimized = undefined;
  }

  [Symbol.dispose](): void {
    this.file?.[Symbol.dispose]();
    this.native[Symbol.dispose]();
  }
}

const unreadableImage: SymbolSearch = { pdb: undefined, reason: 'its image cannot be read' };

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
