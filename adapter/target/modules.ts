import type { CorModule } from '../cordebug/module';
import { attempt } from '../errors/failure';
import type { Token } from '../metadata/tokens';
import type { Memory } from './memory';
import { Module } from './module';

const coreLibrary = 'System.Private.CoreLib';

/** The modules that the program has loaded. */
export class Modules implements Iterable<Module> {
  private readonly loaded = new Map<number, Module>();
  /** Made by Reflection.Emit. They have no image, so all that is known of them is the names of things. */
  private readonly emitted = new Map<number, CorModule>();
  private lastId = 0;
  private coreModule: Module | undefined;

  constructor(private readonly memory: Memory) {}

  get core(): Module {
    this.coreModule ??= this.named(coreLibrary)[0];
    if (!this.coreModule) throw new Error(`${coreLibrary} is not loaded`);
    return this.coreModule;
  }

  [Symbol.iterator](): Iterator<Module> {
    return this.loaded.values();
  }

  /** Takes over `native`. */
  add(native: CorModule): Module | undefined {
    const module = native.isDynamic ? undefined : attempt(() => new Module(++this.lastId, native, this.memory));
    if (module) this.loaded.set(native.identity, module);
    else this.emitted.set(native.identity, native);
    return module;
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
    return [...this].filter((module) => module.assemblyName.toLowerCase() === wanted);
  }

  /** The module that an assembly reference means. Among several copies, only the runtime can tell. */
  referencedBy(module: Module, assemblyRef: Token): Module | undefined {
    const copies = this.named(module.metadata.assemblyRef(assemblyRef).name);
    if (copies.length === 1) return copies[0];
    const bound = attempt(() => module.native.boundModule(assemblyRef));
    return bound === undefined ? copies[0] : this.find(bound);
  }
}
