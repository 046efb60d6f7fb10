import type { Engine } from '../engine/engine';
import type { EngineEvent } from '../engine/messages/events';
import type { RequestMessage, EngineThread, OutputFollowing, WorkerMessage } from '../engine/messages/requests';
import { asFailure, Failure } from '../errors/failure';
import { LoggedLines } from './logged-lines';
import { settleWithin } from './time-limit';
import { Watchdog } from './watchdog';

/** Not an `AbortSignal`: one for each request outlives its use, and makes the heap grow. */
export type OnCancel = (action: () => void) => void;

type ArgumentsOf<Method extends keyof Engine> =
  Parameters<Engine[Method]> extends [] ? [] : [args: Parameters<Engine[Method]>[0], onCancel?: OnCancel];

const drainLimit = 1000;

/** The main thread's end of the engine. Calls are answered in the order they were made. */
export class EngineConnection {
  readonly watchdog: Watchdog;
  readonly lines: LoggedLines;
  private readonly waiting = new Map<
    number,
    { method: keyof Engine; resolve(result: unknown): void; reject(failure: Failure): void }
  >();
  private lastId = 0;
  private abandonedMove: number | undefined;
  private stoppedThread = 0;
  private delivered = Promise.resolve();
  private crash: Failure | undefined;

  /** Each event is delivered once the delivery of the one before is over. */
  constructor(
    private readonly thread: EngineThread,
    private readonly deliver: (event: EngineEvent, followsOutput?: boolean) => Promise<void>,
    sendLines: (lines: EngineEvent[]) => void,
    onCrash: (failure: Failure) => void,
  ) {
    this.lines = new LoggedLines(thread.lines, sendLines);
    this.watchdog = new Watchdog(
      thread.shared.nativeCalls,
      (stall) => this.abandonAll(stall),
      (line) => void deliver({ kind: 'output', source: 'notice', text: `${line}\n` }),
    );
    thread.worker.on('message', (message: WorkerMessage) => this.receive(message));
    thread.worker.on('error', (error) => {
      console.error(error);
      this.crash = asFailure(error);
      this.abandonAll(this.crash);
      onCrash(this.crash);
    });
  }

  call<Method extends keyof Engine>(
    method: Method,
    ...[args, onCancel]: ArgumentsOf<Method>
  ): Promise<Awaited<ReturnType<Engine[Method]>>> {
    const obstacle = this.crash ?? this.watchdog.stall;
    if (obstacle) return Promise.reject(obstacle);
    const message: RequestMessage = { id: ++this.lastId, method, args };
    onCancel?.(() => this.cancel(message.id));
    return new Promise((resolve, reject) => {
      this.waiting.set(message.id, { method, resolve, reject });
      this.thread.worker.postMessage(message);
    });
  }

  /** Lets the engine see when the program's output need not be waited for. */
  followOutput(following: OutputFollowing): void {
    this.thread.lines.postMessage(following);
  }

  /** Cancels the call that the engine is running, and all that are queued. */
  cancelAll(): void {
    // Where two share a slot, the earlier one is the more urgent.
    for (const id of [...this.waiting.keys()].reverse()) this.cancel(id);
  }

  /** Fails every call that has no answer yet. One that the engine has begun may still take effect; the others do not. */
  abandonAll(failure: Failure): void {
    const begun = Atomics.exchange(this.thread.shared.taken, 0, this.lastId);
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

  /** Runs `action` after the events so far have been delivered, and before any that come later. */
  inTurn(action: () => void): Promise<void> {
    return (this.delivered = this.delivered.then(action).catch(console.error));
  }

  private cancel(id: number): void {
    const { cancelled } = this.thread.shared;
    Atomics.store(cancelled, id % cancelled.length, id);
  }

  private acknowledge(): void {
    Atomics.add(this.thread.shared.delivered, 0, 1);
    Atomics.notify(this.thread.shared.delivered, 0);
  }

  private receive(message: WorkerMessage): void {
    this.lines.flush();
    if (message.kind === 'event') {
      const { event, isAwaited, followsOutput } = message;
      if (event.kind === 'stopped') this.stoppedThread = event.threadId;
      this.delivered = this.delivered
        .then(() => this.deliver(event, followsOutput))
        .catch(console.error)
        .then(() => (isAwaited ? this.acknowledge() : undefined));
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
