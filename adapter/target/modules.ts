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
  /** Grows whenever one loads or unloads. */
  revision = 0;
  private readonly loaded = new Map<number, Module>();
  /** Made by Reflection.Emit. Their types are looked into, but their code is never stopped in. */
  private readonly emitted = new Map<number, Module>();
  /** Those of the framework that were needed before the runtime loaded them, by path. */
  private readonly awaited = new Map<string, Module>();
  /** For each image that only the interpreter reads, what its references mean. */
  private readonly binders = new WeakMap<Module, (assemblyName: string) => Module | undefined>();
  private lastId = 0;
  private coreModule: Module | undefined;

  constructor(
    private readonly memory: Memory,
    private readonly stores: SymbolStores,
  ) {}

  /** A runtime that is starting can report its first thread before the core library, without which no value has a type. */
  get hasCore(): boolean {
    return (this.coreModule ??= this.named(coreLibrary)[0]) !== undefined;
  }

  get core(): Module {
    if (!this.hasCore || !this.coreModule) throw new Error(`${coreLibrary} is not loaded`);
    return this.coreModule;
  }

  *[Symbol.iterator](): Iterator<Module> {
    for (const module of this.loaded.values()) if (!module.isOurs) yield module;
  }

  get withHidden(): Module[] {
    return [...this.loaded.values()];
  }

  get allEmitted(): Module[] {
    return [...this.emitted.values()];
  }

  /** Of all that the runtime has reported. */
  get count(): number {
    return this.loaded.size + this.emitted.size;
  }

  get hiddenCount(): number {
    return this.withHidden.filter(({ isOurs }) => isOurs).length;
  }

  /** Takes ownership of `native`. Gives the module if it is to be listed. */
  add(native: CorModule): Module | undefined {
    const module = attempt(() => this.moduleFor(native));
    this.revision++;
    if (!module) native[Symbol.dispose]();
    else (module.isEmitted ? this.emitted : this.loaded).set(native.identity, module);
    // The runtime finds a field that an edit has added only for code that could be edited itself.
    if (module?.isOurs && [...this].some(({ edits }) => edits)) attempt(() => native.allowEdits());
    return module?.isOurs || module?.isEmitted ? undefined : module;
  }

  /** A module for the interpreter alone. It is not listed, and no other module can refer to it but by `bind`. */
  open(image: Buffer, bind: (assemblyName: string) => Module | undefined): Module {
    const module = new Module(++this.lastId, image, this.memory, this.stores);
    this.binders.set(module, bind);
    return module;
  }

  /** The caller disposes of the module. */
  remove(identity: number): Module | undefined {
    const module = this.findAny(identity);
    this.revision++;
    this.emitted.delete(identity);
    this.loaded.delete(identity);
    return module;
  }

  find(identity: number): Module | undefined {
    return this.loaded.get(identity);
  }

  /** Among the emitted ones too. */
  findAny(identity: number): Module | undefined {
    return this.loaded.get(identity) ?? this.emitted.get(identity);
  }

  named(assemblyName: string): Module[] {
    const wanted = assemblyName.toLowerCase();
    return [...this.loaded.values()].filter((module) => module.assemblyName.toLowerCase() === wanted);
  }

  /** The module that an assembly reference means. Among several copies, only the runtime can tell. */
  referencedBy(module: Module, assemblyRef: Token): Module | undefined {
    const { name } = module.metadata.assemblyRef(assemblyRef);
    const bind = this.binders.get(module);
    if (bind) return bind(name);
    const emitted = module.isEmitted ? this.allEmitted.filter((each) => attempt(() => each.assemblyName) === name) : [];
    const copies = [...this.named(name), ...emitted];
    if (copies.length === 1) return copies[0];
    const bound = attempt(() => module.native.boundModule(assemblyRef));
    return bound === undefined ? copies[0] : this.findAny(bound);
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
