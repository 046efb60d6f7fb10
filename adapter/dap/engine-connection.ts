import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Engine } from '../engine/engine';
import type { EngineEvent } from '../engine/events';
import type { CallMessage, WorkerMessage } from '../engine/messages';
import { asFailure, Failure } from '../errors/failure';
import { settleWithin } from './time-limit';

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
  private readonly worker = new Worker(path.join(__dirname, 'engine-thread.js'), { resourceLimits });
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(failure: Failure): void; cancelled?: Int32Array }
  >();
  private lastId = 0;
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
      for (const call of this.waiting.values()) call.reject(this.crash);
      onCrash(this.crash);
    });
  }

  call<Method extends keyof Engine>(
    method: Method,
    ...[args, signal]: ArgumentsOf<Method>
  ): Promise<Awaited<ReturnType<Engine[Method]>>> {
    if (this.crash) return Promise.reject(this.crash);
    const cancelled = signal && new Int32Array(new SharedArrayBuffer(4));
    if (cancelled) signal.addEventListener('abort', () => raise(cancelled), { once: true });
    const message: CallMessage = { id: ++this.lastId, method, args, cancelled };
    return new Promise((resolve, reject) => {
      this.waiting.set(message.id, { resolve, reject, cancelled });
      this.worker.postMessage(message);
    });
  }

  /** Cancels whatever the engine is at, or has yet to get to. */
  cancelAll(): void {
    for (const { cancelled } of this.waiting.values()) if (cancelled) raise(cancelled);
  }

  /** Waits until the client has every event so far, unless the engine is stuck. */
  async drained(): Promise<void> {
    await settleWithin(drainLimit, this.call('ping'));
    await this.delivered;
  }

  private receive(message: WorkerMessage): void {
    if (message.kind === 'event') {
      const { event, delivered } = message;
      this.delivered = this.delivered
        .then(() => this.deliver(event))
        .catch(console.error)
        .then(() => delivered && raise(delivered));
      return;
    }
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.kind === 'result') call?.resolve(message.result);
    else call?.reject(new Failure(message.blame, message.message));
  }
}
