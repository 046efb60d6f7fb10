import { asFailure, attempt } from '../../errors/failure';
import { Deferred } from '../../launch/deferred';
import { loadsOnDemand } from '../../symbols/module-filter';
import type { SymbolOptions } from '../../symbols/options';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { seemsOfFramework } from './likely-contents';
import type { ModuleHandler } from './module-handler';
import { viewOf } from './module-view';
import type { ModuleParts } from './parts';

interface ShownStop {
  readonly thread: Thread;
  forgetScopes(): void;
}

/** Symbols arrive at any time, so the loader asks what the program is doing then. */
interface ProgramState {
  readonly currentStop: ShownStop | undefined;
  readonly hasEnded: boolean;
  whileSynchronized(action: () => void): void;
}

const Rank = { askedFor: 0, onStack: 1, awaitedByBreakpoint: 2, library: 3, framework: 4 };

/** The framework loads first. Its downloads would take every turn, and the processor from a program that is starting. */
const frameworkDelayMs = 1000;

/** Deeper than a client looks at first. A stack that has overflowed is not walked to its end. */
const framesConsidered = 200;

function modulesOnStack(thread: Thread): Set<Module> {
  const modules = new Set<Module>();
  attempt(() => {
    for (const { module, depth } of thread.frames()) {
      if (depth > framesConsidered) break;
      modules.add(module);
    }
  });
  return modules;
}

/** Tells the client of each module, has its symbols downloaded, and hands them to the engine when they come. */
export class SymbolLoader implements ModuleHandler {
  /** The modules that are loaded, with the status that the client last heard. */
  private readonly told = new Map<Module, string>();
  private readonly askedFor = new WeakSet<Module>();
  private readonly stacks = new WeakMap<ShownStop, Set<Module>>();
  private readonly startUp = new Deferred();

  constructor(
    private readonly parts: ModuleParts,
    private readonly program: ProgramState,
    private readonly options: SymbolOptions,
    private readonly handlers: readonly ModuleHandler[],
  ) {
    setTimeout(this.startUp.resolve, frameworkDelayMs);
  }

  moduleLoaded(module: Module): void {
    this.tell(module, 'new');
    if (module.symbols.state !== 'downloading') return;
    const due = seemsOfFramework(module) ? this.startUp.promise : Promise.resolve();
    this.inBackground(due.then(() => this.download(module)));
  }

  moduleUnloading(module: Module): void {
    this.tell(module, 'removed');
    this.told.delete(module);
  }

  symbolsChanged(module: Module): void {
    this.tellIfChanged(module);
    const stop = this.program.currentStop;
    if (!stop || !module.pdb) return;
    // A refresh folds what the user has opened, and the framework's PDBs come by the dozen.
    const isOnAStack = (): boolean =>
      [...this.parts.target.threads.values()].some((thread) => modulesOnStack(thread).has(module));
    if (seemsOfFramework(module) && !this.askedFor.has(module) && !isOnAStack()) return;
    stop.forgetScopes();
    this.parts.emit({ kind: 'invalidated', areas: ['stacks', 'variables'] });
  }

  stopped(stop: ShownStop): void {
    this.startUp.resolve();
    if (this.parts.settings.justMyCode || !loadsOnDemand(this.options)) return;
    for (const module of this.stackOf(stop)) {
      if (module.symbols.isFiltered) this.inBackground(this.search(module, { afresh: false }));
    }
  }

  /** Looks everywhere again, ahead of all other downloads. */
  load(module: Module): Promise<void> {
    this.askedFor.add(module);
    return this.search(module, { afresh: true });
  }

  private async search(module: Module, how: { afresh: boolean }): Promise<void> {
    if (module.pdb) return;
    module.symbols.widen(how);
    if (module.symbols.state === 'downloading') this.tellIfChanged(module);
    await this.download(module);
  }

  private async download(module: Module): Promise<void> {
    await module.symbols.download(() => this.rankOf(module));
    const status = this.told.get(module);
    if (status === undefined || status === module.symbols.status || this.program.hasEnded) return;
    const announce = (): void => {
      // Synchronizing handles pending callbacks, one of which may unload the module.
      if (this.told.has(module)) for (const handler of this.handlers) handler.symbolsChanged?.(module);
    };
    if (module.pdb) this.program.whileSynchronized(announce);
    else announce();
  }

  private rankOf(module: Module): number {
    const stop = this.program.currentStop;
    if (this.askedFor.has(module)) return Rank.askedFor;
    if (stop && this.stackOf(stop).has(module)) return Rank.onStack;
    if (this.handlers.some((handler) => handler.awaitsSymbols?.(module))) return Rank.awaitedByBreakpoint;
    return seemsOfFramework(module) ? Rank.framework : Rank.library;
  }

  private stackOf(stop: ShownStop): Set<Module> {
    const modules = this.stacks.get(stop) ?? modulesOnStack(stop.thread);
    this.stacks.set(stop, modules);
    return modules;
  }

  private tellIfChanged(module: Module): void {
    if (this.told.get(module) !== module.symbols.status) this.tell(module, 'changed');
  }

  private tell(module: Module, change: 'new' | 'changed' | 'removed'): void {
    const view = viewOf(module, this.parts.userCode);
    this.told.set(module, view.symbolStatus);
    this.parts.emit({ kind: 'module', change, module: view });
  }

  /** No request waits for this work, and a failure that nothing catches would end the engine. */
  private inBackground(work: Promise<void>): void {
    work.catch((error) => this.parts.emit({ kind: 'log', level: 'warning', message: asFailure(error).message }));
  }
}
