import type { CorProcess } from '../cordebug/process';
import type { CorStepper } from '../cordebug/stepper';
import type { CorThread } from '../cordebug/thread';
import { attempt } from '../errors/failure';
import { needsLiveProgram } from '../errors/run-control';
import type { RuntimeProfile } from '../runtime/profile';
import type { SymbolStores } from '../symbols/stores';
import type { Frame } from './frame';
import { HitFrames } from './hit-frames';
import type { Module } from './module';
import { Modules } from './modules';
import { OptimizedVariables } from './optimized-variables';
import type { LiveControl, ProcessHost } from './process-host';
import { ProgramMemory } from './program-memory';
import { Statics } from './statics';
import { Thread } from './thread';
import { Layouts } from './types/layouts';
import { RuntimeTypes } from './types/runtime-types';
import { Types } from './types/types';

/** The state of the program. It can be inspected whenever the program stands still, and knows nothing of run control. */
export class Target {
  readonly process: CorProcess;
  readonly profile: RuntimeProfile;
  readonly memory: ProgramMemory;
  readonly modules: Modules;
  readonly types: Types;
  readonly runtimeTypes: RuntimeTypes;
  readonly layouts: Layouts;
  readonly statics: Statics;
  readonly optimizedVariables: OptimizedVariables;
  readonly hitFrames: HitFrames;
  private readonly threadsById = new Map<number, Thread>();
  private readonly threadsByIdentity = new Map<number, Thread>();
  private readonly walked = new Set<Thread>();

  constructor(
    readonly host: ProcessHost,
    symbolStores: SymbolStores,
  ) {
    const process = (this.process = host.process);
    this.profile = process.profile;
    this.memory = new ProgramMemory(host.readMemory, (id) => this.runtimeTypes.withId(id), host.gaps);
    this.modules = new Modules(this.memory, symbolStores);
    this.types = new Types(this.modules, this.profile);
    this.runtimeTypes = new RuntimeTypes(process, this.memory, this.modules, this.types);
    this.layouts = new Layouts(process, this.types, this.runtimeTypes);
    this.statics = new Statics(this);
    this.optimizedVariables = new OptimizedVariables(process, this.memory, this.layouts);
    this.hitFrames = new HitFrames(this, process);
    // A live program's modules and threads come and go, and are added as its callbacks report them.
    if (host.live) return;
    for (const module of host.modules()) this.modules.add(module);
    for (const thread of host.threads()) this.addThread(thread);
  }

  /** Throws a failure where the program can only be inspected. */
  get live(): LiveControl {
    if (!this.host.live) throw needsLiveProgram();
    return this.host.live;
  }

  get threads(): ReadonlyMap<number, Thread> {
    return this.threadsById;
  }

  /** Takes ownership of `native`. */
  addThread(native: CorThread): Thread {
    const thread = new Thread(this, native, (walking) => this.walked.add(walking));
    this.threadsById.set(thread.id, thread);
    this.threadsByIdentity.set(native.identity, thread);
    return thread;
  }

  /** Goes by COM identity, as a thread that has ended no longer tells its id. */
  threadOf(native: CorThread): Thread | undefined {
    return this.threadsByIdentity.get(native.identity);
  }

  createStepper(thread: Thread, frame: Frame): CorStepper {
    this.live.prepareForSteps();
    return frame.native().createStepper(thread.native);
  }

  /** The thread may be ending, or have ended. The engine goes through its `Freezer`. */
  setFrozen(thread: Thread, isFrozen: boolean): void {
    if (this.threadsById.get(thread.id) === thread) attempt(() => thread.native.setFrozen(isFrozen));
  }

  removeThread(thread: Thread): void {
    // The system may have given its id to a new thread already.
    if (this.threadsById.get(thread.id) === thread) this.threadsById.delete(thread.id);
    this.threadsByIdentity.delete(thread.native.identity);
    thread[Symbol.dispose]();
  }

  /** `release` is called with the module before its types are forgotten. */
  removeModule(identity: number, release: (module: Module) => void): void {
    using module = this.modules.remove(identity);
    if (module) {
      if (!module.isOurs && !module.isEmitted) release(module);
      this.types.forget(module);
    }
    this.runtimeTypes.forget();
    this.optimizedVariables.forget();
    this.hitFrames.forget();
  }

  /** To be called after an edit, with all the modules that were edited or may refer to one that was. */
  forgetDefinitions(modules: readonly Module[]): void {
    for (const module of modules) this.types.forget(module);
    this.types.definitions.forget();
    this.runtimeTypes.forget();
    this.optimizedVariables.forget();
    this.hitFrames.forget();
    this.forget();
  }

  /** Drops the stack walks and cached memory, which are valid only while the program stands still. */
  forget(): void {
    for (const thread of this.walked) thread.forgetStack();
    this.walked.clear();
    this.memory.forget();
  }
}
