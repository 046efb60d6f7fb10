import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Engine } from '../engine/engine';
import type { EngineEvent } from '../engine/events';
import type { CallMessage, SharedState, WorkerMessage } from '../engine/messages';
import { asFailure, Failure } from '../errors/failure';
import { settleWithin } from './time-limit';
import { Watchdog } from './watchdog';

type ArgumentsOf<Method extends keyof Engine> =
  Parameters<Engine[Method]> extends [] ? [] : [args: Parameters<Engine[Method]>[0], signal?: AbortSignal];

const drainLimit = 1000;
/** Most of what the engine allocates dies at once, and more room for it would only add to the process's size. */
const resourceLimits = { maxYoungGenerationSizeMb: 3 };

function raise(flag: Int32Array): void {
  Atomics.store(flag, 0, 1);
  Atomics.notify(flag, 0);
}

/** The main thread's end of the engine. Calls are answered in the order they were made. */
export class EngineConnection {
  readonly watchdog = new Watchdog(
    (stall) => this.abandonAll(stall),
    (line) => void this.deliver({ kind: 'output', source: 'notice', text: `${line}\n` }),
  );
  private readonly shared: SharedState = {
    taken: new Int32Array(new SharedArrayBuffer(4)),
    nativeCalls: this.watchdog.nativeCalls,
  };
  private readonly worker = new Worker(path.join(__dirname, 'engine-thread.js'), {
    resourceLimits,
    workerData: this.shared,
  });
  private readonly waiting = new Map<
    number,
    { method: keyof Engine; resolve(result: unknown): void; reject(failure: Failure): void; cancelled?: Int32Array }
  >();
  private lastId = 0;
  private abandonedMove: number | undefined;
  private stoppedThread = 0;
  private delivered = Promise.resolve();
  private crash: Failure | undefined;

  /** Each event is delivered once the delivery of the one before is over. */
  constructor(
    private readonly deliver: (event: EngineEvent) => Promise<void>,
    onCrash: (failure: Failure) => void,
  ) {
    this.worker.on('message', (message: WorkerMessage) => this.receive(message));
    this.worker.on('error', (error) => {
      console.error(error);
      this.crash = asFailure(error);
      this.abandonAll(this.crash);
      onCrash(this.crash);
    });
  }

  call<Method extends keyof Engine>(
    method: Method,
    ...[args, signal]: ArgumentsOf<Method>
  ): Promise<Awaited<ReturnType<Engine[Method]>>> {
    const obstacle = this.crash ?? this.watchdog.stall;
    if (obstacle) return Promise.reject(obstacle);
    const cancelled = signal && new Int32Array(new SharedArrayBuffer(4));
    if (cancelled) signal.addEventListener('abort', () => raise(cancelled), { once: true });
    const message: CallMessage = { id: ++this.lastId, method, args, cancelled };
    return new Promise((resolve, reject) => {
      this.waiting.set(message.id, { method, resolve, reject, cancelled });
      this.worker.postMessage(message);
    });
  }

  /** Cancels whatever the engine is at, or has yet to get to. */
  cancelAll(): void {
    for (const { cancelled } of this.waiting.values()) if (cancelled) raise(cancelled);
  }

  /** Fails every call that has no answer yet. One that the engine has begun may still take effect; the others do not. */
  abandonAll(failure: Failure): void {
    const begun = Atomics.exchange(this.shared.taken, 0, this.lastId);
    const method = this.waiting.get(begun)?.method;
    if (method === 'continue' || method === 'step') this.abandonedMove = begun;
    this.cancelAll();
    for (const call of this.waiting.values()) call.reject(failure);
    this.waiting.clear();
  }

  /** Waits until the client has every event so far, unless the engine is stuck. */
  async drained(): Promise<void> {
    await settleWithin(drainLimit, this.call('ping'));
    await this.delivered;
  }

  private receive(message: WorkerMessage): void {
    if (message.kind === 'event') {
      const { event, delivered } = message;
      if (event.kind === 'stopped') this.stoppedThread = event.threadId;
      this.delivered = this.delivered
        .then(() => this.deliver(event))
        .catch(console.error)
        .then(() => delivered && raise(delivered));
      return;
    }
    if (message.kind === 'result' && message.id === this.abandonedMove) {
      this.receive({ kind: 'event', event: { kind: 'continued', threadId: this.stoppedThread } });
    }
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.kind === 'result') call?.resolve(message.result);
    else call?.reject(new Failure(message.blame, message.message));
  }
}
