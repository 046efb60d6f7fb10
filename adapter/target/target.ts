import { ControllerLock } from '../cordebug/linux/controller-lock';
import { hasDied } from '../cordebug/linux/processes';
import type { CorProcess } from '../cordebug/process';
import type { CorThread } from '../cordebug/thread';
import { attempt } from '../errors/failure';
import { HResult, isRefusal } from '../errors/runtime';
import type { RuntimeProfile } from '../runtime/profile';
import type { SymbolStores } from '../symbols/stores';
import { HitFrames } from './hit-frames';
import type { Module } from './module';
import { Modules } from './modules';
import { OptimizedVariables } from './optimized-variables';
import { ProgramMemory } from './program-memory';
import { Statics } from './statics';
import { Thread } from './thread';
import { Layouts } from './types/layouts';
import { RuntimeTypes } from './types/runtime-types';
import { Types } from './types/types';

/** The program as it is. It can be looked at whenever it is held, and knows nothing of why it was. */
export class Target {
  readonly profile: RuntimeProfile;
  readonly memory: ProgramMemory;
  readonly modules: Modules;
  readonly types: Types;
  readonly runtimeTypes: RuntimeTypes;
  readonly layouts: Layouts;
  readonly statics: Statics;
  readonly optimizedVariables: OptimizedVariables;
  readonly hitFrames: HitFrames;
  readonly controllerLock: ControllerLock;
  private readonly threadsById = new Map<number, Thread>();
  private readonly threadsByIdentity = new Map<number, Thread>();
  private readonly walked = new Set<Thread>();

  constructor(
    readonly pid: number,
    readonly process: CorProcess,
    symbolStores: SymbolStores,
  ) {
    this.profile = process.profile;
    this.controllerLock = new ControllerLock(process.image, this.profile);
    this.memory = new ProgramMemory(process.image.read, (id) => this.runtimeTypes.withId(id));
    this.modules = new Modules(this.memory, symbolStores);
    this.types = new Types(this.modules, this.profile);
    this.runtimeTypes = new RuntimeTypes(process, this.memory, this.modules, this.types);
    this.layouts = new Layouts(process, this.types, this.runtimeTypes);
    this.statics = new Statics(this);
    this.optimizedVariables = new OptimizedVariables(process, this.memory, this.layouts);
    this.hitFrames = new HitFrames(this, process);
  }

  get threads(): ReadonlyMap<number, Thread> {
    return this.threadsById;
  }

  /** Whether an error comes only of the program's end. That can be at any moment, and then anything can fail in any way. */
  isEndToBlame(error: unknown): boolean {
    return isRefusal(error, HResult.processTerminated) || hasDied(this.pid);
  }

  /** Takes over `native`. */
  addThread(native: CorThread): Thread {
    const thread = new Thread(this, native, (walking) => this.walked.add(walking));
    this.threadsById.set(thread.id, thread);
    this.threadsByIdentity.set(native.identity, thread);
    return thread;
  }

  /** By identity, as a thread that has ended no longer tells its id. */
  threadOf(native: CorThread): Thread | undefined {
    return this.threadsByIdentity.get(native.identity);
  }

  /** The thread may be ending, or have ended. */
  setFrozen(thread: Thread, isFrozen: boolean): void {
    if (this.threadsById.get(thread.id) === thread) attempt(() => thread.native.setFrozen(isFrozen));
  }

  removeThread(thread: Thread): void {
    // The system may have given its id to a new thread already.
    if (this.threadsById.get(thread.id) === thread) this.threadsById.delete(thread.id);
    this.threadsByIdentity.delete(thread.native.identity);
    thread[Symbol.dispose]();
  }

  /** `release` is given the module while it is still whole. */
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

  /** Drops all that holds only while the program stands still. */
  forget(): void {
    for (const thread of this.walked) thread.forgetStack();
    this.walked.clear();
    this.memory.forget();
  }
}
