import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CorModule } from '../cordebug/module';
import { attempt } from '../errors/failure';
import type { Token } from '../metadata/tokens';
import type { SymbolStores } from '../symbols/stores';
import type { Memory } from './memory';
import { Module, pathOf } from './module';

const coreLibrary = 'System.Private.CoreLib';

/** The modules that the program has loaded. Those of compiled expressions can be found, but are not listed. */
export class Modules implements Iterable<Module> {
  private readonly loaded = new Map<number, Module>();
  /** Made by Reflection.Emit. They have no image, so all that is known of them is the names of things. */
  private readonly emitted = new Map<number, CorModule>();
  /** Those of the framework that were needed before the runtime loaded them, by path. */
  private readonly awaited = new Map<string, Module>();
  private lastId = 0;
  private coreModule: Module | undefined;

  constructor(
    private readonly memory: Memory,
    private readonly stores: SymbolStores,
  ) {}

  get core(): Module {
    this.coreModule ??= this.named(coreLibrary)[0];
    if (!this.coreModule) throw new Error(`${coreLibrary} is not loaded`);
    return this.coreModule;
  }

  *[Symbol.iterator](): Iterator<Module> {
    for (const module of this.loaded.values()) if (!module.isOurs) yield module;
  }

  get withHidden(): Module[] {
    return [...this.loaded.values()];
  }

  get hiddenCount(): number {
    return this.withHidden.filter(({ isOurs }) => isOurs).length;
  }

  /** Takes over `native`. Gives the module if it is to be listed. */
  add(native: CorModule): Module | undefined {
    const module = native.isDynamic ? undefined : attempt(() => this.moduleFor(native));
    if (module) this.loaded.set(native.identity, module);
    else this.emitted.set(native.identity, native);
    return module?.isOurs ? undefined : module;
  }

  /** The caller disposes of the module. */
  remove(identity: number): Module | undefined {
    this.emitted.get(identity)?.[Symbol.dispose]();
    this.emitted.delete(identity);
    const module = this.loaded.get(identity);
    this.loaded.delete(identity);
    return module;
  }

  find(identity: number): Module | undefined {
    return this.loaded.get(identity);
  }

  findEmitted(identity: number): CorModule | undefined {
    return this.emitted.get(identity);
  }

  named(assemblyName: string): Module[] {
    const wanted = assemblyName.toLowerCase();
    return [...this.loaded.values()].filter((module) => module.assemblyName.toLowerCase() === wanted);
  }

  /** The module that an assembly reference means. Among several copies, only the runtime can tell. */
  referencedBy(module: Module, assemblyRef: Token): Module | undefined {
    const copies = this.named(module.metadata.assemblyRef(assemblyRef).name);
    if (copies.length === 1) return copies[0];
    const bound = attempt(() => module.native.boundModule(assemblyRef));
    return bound === undefined ? copies[0] : this.find(bound);
  }

  /** An assembly of the framework that is not loaded yet, where there is no doubt which file the runtime would take. */
  inFrameworkFolder(assemblyName: string): Module | undefined {
    const known = [...this.awaited.values()].find((module) => module.assemblyName === assemblyName);
    if (known) return known;
    const folders = new Set([...this].flatMap((module) => (module.path ? path.dirname(module.path) : [])));
    const [file, other] = [...folders].map((folder) => path.join(folder, `${assemblyName}.dll`)).filter(existsSync);
    if (!file || other || !this.isFrameworkFolder(path.dirname(file))) return undefined;
    const module = attempt(() => new Module(++this.lastId, file, this.memory, this.stores));
    if (module) this.awaited.set(file, module);
    return module;
  }

  /** A shared framework is installed as `NAME/VERSION/NAME.deps.json`. */
  private isFrameworkFolder(folder: string): boolean {
    const name = path.basename(path.dirname(folder));
    return (
      folder === path.dirname(this.core.path ?? '') ||
      (name.endsWith('.App') && existsSync(path.join(folder, `${name}.deps.json`)))
    );
  }

  private moduleFor(native: CorModule): Module {
    const file = this.awaited.size > 0 ? pathOf(native) : undefined;
    const awaited = file === undefined ? undefined : this.awaited.get(file);
    if (file === undefined || !awaited) return new Module(++this.lastId, native, this.memory, this.stores);
    this.awaited.delete(file);
    awaited.load(native);
    return awaited;
  }
}
