// Each callback, and each `Stop` of ours, keeps the program synchronized until exactly one `Continue`; one too few is a
// silent hang. Callbacks come in batches: while more are queued, `Continue` only delivers the next and the program does
// not move. So a batch is taken whole before anything is decided, and what it says of threads waits in `pending`.
import { type Callback, type CallbackQueue, release } from '../../cordebug/callbacks';
import { CorModule } from '../../cordebug/module';
import { CorThread } from '../../cordebug/thread';
import { asFailure } from '../../errors/failure';
import { RuntimeRefusal } from '../../errors/runtime';
import type { IlOffset } from '../../metadata/tokens';
import { hookAssembly } from '../../target/module';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Emit } from '../messages/events';
import type { EventHandler } from './event-handler';
import type { Freezer } from './freezer';
import { ThreadEvents } from './thread-events';
import { LockHolder } from './workarounds/lock-holder';

/** How long a queued callback may take to reach us. If it takes longer, it is treated as the start of a new batch. */
const deliveryLimit = 5000;
/** The milliseconds to wait for a callback when the program stands still and none has come. */
const underWayLimit = 500;

export type FuncEvalEnding = 'returned' | 'threw' | 'threadExited';

export class CallbackPump {
  /** The threads that run a func-eval, and who is told of its end. Whatever they meet in it is no stop. */
  readonly funcEvals = new Map<Thread, (ending: FuncEvalEnding) => void>();
  readonly pending: ThreadEvents[] = [];
  hasEnded = false;
  private stopCount = 0;

  constructor(
    private readonly target: Target,
    readonly freezer: Freezer,
    private readonly queue: CallbackQueue,
    private readonly handlers: EventHandler[],
    private readonly emit: Emit,
  ) {}

  get isSynchronized(): boolean {
    return this.stopCount > 0;
  }

  /** Takes what has been delivered, waiting up to `patience` milliseconds for it. The program does not move. */
  take(patience = 0): boolean {
    let callback = this.queue.take(patience);
    const any = callback !== undefined;
    for (; callback; callback = this.queue.take()) this.accept(callback);
    return any;
  }

  /** As `take`, but keeps the processor while it waits. */
  poll(patience: number): boolean {
    return this.queue.poll(patience) && this.take();
  }

  /** Takes the rest of the batch. */
  drain(): void {
    while (this.isSynchronized && !this.hasEnded && this.target.live.controller.hasQueuedCallbacks) {
      this.release();
      this.take(deliveryLimit);
    }
  }

  /**
   * Stops the program, and handles all pending callbacks. One of them may unload a module, and the runtime crashes at
   * the next step if a breakpoint or Just My Code status was set in that module meanwhile.
   */
  synchronize(): void {
    const { controller } = this.target.live;
    const isFree = (): boolean => !this.isSynchronized && !this.hasEnded;
    // A callback that the library has begun to deliver is in neither its queue nor ours.
    for (let waited = 0; waited < underWayLimit && isFree() && !controller.isRunning; waited++) this.take(1);
    if (isFree()) {
      for (const handler of this.handlers) handler.synchronizing?.();
      controller.stop(this.target.threads.keys());
      this.countStop();
    }
    this.take();
    this.drain();
  }

  /** To be called before breakpoints, steps or func-evals are touched. Gives the threads that had to move for that. */
  unblock(): Thread[] {
    return new LockHolder(this.target, this).letFinish();
  }

  /** Has the handlers take back all that they have put into the program. They hear nothing more. */
  dismissHandlers(): void {
    for (const handler of this.handlers.splice(0)) handler.detaching?.();
  }

  /** Lets the program run. False if a thread has reported something while the handlers got ready for that. */
  resume(): boolean {
    const known = this.pending.length;
    if (this.isSynchronized) for (const handler of this.handlers) handler.resuming?.();
    if (this.pending.length > known) return false;
    if (this.isSynchronized) for (const handler of this.handlers) handler.releasing?.();
    this.release();
    return true;
  }

  /** The one place that calls `Continue`. */
  release(): void {
    this.target.forget();
    try {
      if (this.isSynchronized && !this.hasEnded) this.freezer.apply();
      for (; this.stopCount > 0 && !this.hasEnded; this.stopCount--) this.target.live.controller.continue();
    } catch (error) {
      this.stopCount = 0;
      if (!this.target.host.isEndToBlame(error)) throw error;
    }
  }

  private countStop(): void {
    if (this.stopCount++ === 0) for (const handler of this.handlers) handler.synchronized?.();
  }

  private accept(callback: Callback): void {
    if (callback.kind === 'processExited') {
      this.hasEnded = true;
      return;
    }
    this.countStop();
    const thread = 'thread' in callback && isOfThread(callback) ? this.target.threadOf(callback.thread) : undefined;
    if (thread && callback.kind === 'breakpoint') {
      for (const handler of this.handlers) handler.breakpointHit?.(thread, callback.breakpoint.identity);
    }
    const isQuiet = thread && callback.kind === 'remapped' && this.handlers.some((each) => each.remapped?.(thread));
    if (thread && !isQuiet && !this.funcEvals.has(thread)) {
      let events = this.pending.find((waiting) => waiting.thread === thread);
      if (!events) this.pending.push((events = new ThreadEvents(thread)));
      events.add(callback, this.target.modules);
      return;
    }
    try {
      this.keepBooks(callback);
    } catch (error) {
      // One module or thread that cannot be read must not leave the program stopped for good.
      if (!this.target.host.isEndToBlame(error)) this.notify(asFailure(error).message);
    } finally {
      release(callback);
    }
  }

  private keepBooks(callback: Callback): void {
    const { target, handlers } = this;
    switch (callback.kind) {
      case 'processStarted':
        target.live.controller.enableLogMessages(true);
        for (const handler of handlers) handler.attached?.();
        return;
      case 'moduleLoaded': {
        const module = target.modules.add(new CorModule(callback.module.com.share()));
        if (!module) return;
        for (const handler of handlers) handler.moduleLoading?.(module);
        this.unblock();
        for (const handler of handlers) handler.moduleLoaded?.(module);
        return;
      }
      case 'moduleUnloaded':
        return target.removeModule(callback.module.identity, (module) => {
          for (const handler of handlers) handler.moduleUnloading?.(module);
        });
      case 'symbolsSupplied': {
        const module = target.modules.find(callback.module.identity);
        module?.symbols.supply(callback.stream.readAll());
        if (module) for (const handler of handlers) handler.symbolsChanged?.(module);
        return;
      }
      case 'threadStarted': {
        const thread = target.addThread(new CorThread(callback.thread.com.share()));
        return this.emit({ kind: 'thread', change: 'started', threadId: thread.id });
      }
      case 'threadExited':
        return this.forgetThread(callback.thread);
      case 'callComplete':
        return this.endCall(target.threadOf(callback.thread), callback.threw ? 'threw' : 'returned');
      case 'breakpointFailed':
        for (const handler of handlers) handler.breakpointFailed?.(callback.breakpoint.identity);
        return;
      case 'remapOffered': {
        const thread = target.threadOf(callback.thread);
        if (thread) for (const handler of handlers) handler.remapOffered?.(thread, callback.offset as IlOffset);
        return;
      }
      case 'log':
        if (callback.category === hookAssembly) return this.hearHook(callback.thread, callback.message);
        for (const handler of handlers) handler.logged?.(callback.thread.id, callback.message);
        return this.emit({ kind: 'output', source: 'trace', text: callback.message });
      case 'debuggerError': {
        const refusal = new RuntimeRefusal(callback.result);
        if (!target.host.isEndToBlame(refusal))
          this.notify(`The runtime's debugging support has failed. ${refusal.message}`);
        return;
      }
      default:
    }
  }

  private hearHook(native: CorThread, text: string): void {
    const thread = this.target.threadOf(native);
    if (thread) for (const handler of this.handlers) handler.hookLogged?.(thread, text);
  }

  private forgetThread(native: CorThread): void {
    const thread = this.target.threadOf(native);
    if (!thread) return;
    this.endCall(thread, 'threadExited');
    for (const handler of this.handlers) handler.threadExited?.(thread.id);
    this.target.removeThread(thread);
    this.emit({ kind: 'thread', change: 'exited', threadId: thread.id });
  }

  private endCall(thread: Thread | undefined, ending: FuncEvalEnding): void {
    if (!thread) return;
    this.funcEvals.get(thread)?.(ending);
    this.funcEvals.delete(thread);
  }

  private notify(text: string): void {
    this.emit({ kind: 'output', source: 'notice', text: `${text}\n` });
  }
}

const isOfThread = ({ kind }: Callback): boolean =>
  kind === 'breakpoint' || kind === 'stepComplete' || kind === 'break' || kind === 'exception' || kind === 'remapped';
