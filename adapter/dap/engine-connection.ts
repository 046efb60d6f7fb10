import type { Engine } from '../engine/engine';
import type { EngineEvent } from '../engine/messages/events';
import { asQuestion, keyOf, type Question } from '../engine/messages/read-ahead';
import type { RequestMessage, EngineThread, OutputFollowing, WorkerMessage } from '../engine/messages/requests';
import { asFailure, Failure } from '../errors/failure';
import { isFastPathOn } from '../platform/fast-paths';
import { LoggedLines } from './logged-lines';
import { Optimizing } from './optimizing';
import { ReadAhead } from './read-ahead';
import { settleWithin } from './time-limit';
import { Watchdog } from './watchdog';

/** Not an `AbortSignal`: one for each request outlives its use, and makes the heap grow. */
export type OnCancel = (action: () => void) => void;

type ArgumentsOf<Method extends keyof Engine> =
  Parameters<Engine[Method]> extends [] ? [] : [args: Parameters<Engine[Method]>[0], onCancel?: OnCancel];

interface Call {
  method: keyof Engine;
  /** Present if it only looks. */
  question: Question | undefined;
  resolve(result: unknown): void;
  reject(failure: Failure): void;
}

const drainLimit = 1000;

/** The main thread's end of the engine. Calls take effect in the order they were made. */
export class EngineConnection {
  readonly watchdog: Watchdog;
  readonly lines: LoggedLines;
  private readonly waiting = new Map<number, Call>();
  private readonly ahead = new ReadAhead();
  private readonly optimizing: Optimizing;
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
    this.lines = new LoggedLines(thread, sendLines);
    this.optimizing = new Optimizing(thread.allowOptimizing, () => this.waiting.keys().next().value);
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
    return new Promise((resolve, reject) => {
      const call: Call = { method, question: asQuestion(method, args), resolve, reject };
      const early = call.question && this.ahead.answers.take(call.question);
      if (early) return this.succeed(call, early.result);
      const id = this.post(call, args);
      onCancel?.(() => this.cancel(id));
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

  private post(call: Call, args: unknown): number {
    const { method } = call;
    const message: RequestMessage = { id: ++this.lastId, method, args };
    if (method === 'step' && isFastPathOn('ahead')) message.expected = this.ahead.questions;
    if (!call.question) {
      Atomics.store(this.thread.shared.lastChange, 0, message.id);
      this.ahead.answers.clear();
    }
    this.waiting.set(message.id, call);
    this.thread.worker.postMessage(message);
    this.optimizing.noteCall(method);
    return message.id;
  }

  private succeed(call: Call, result: unknown): void {
    if (call.question) this.ahead.noteAnswer(call.question, result);
    call.resolve(result);
  }

  /** The client may have been the quicker, and have asked already. */
  private receiveEarly({ key, result, after }: Extract<WorkerMessage, { kind: 'early' }>): void {
    if (Atomics.load(this.thread.shared.lastChange, 0) > after) return;
    const [id = 0, call] = [...this.waiting].find(([, { question }]) => question && keyOf(question) === key) ?? [];
    if (!call) return this.ahead.answers.add(key, result);
    this.waiting.delete(id);
    this.succeed(call, result);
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
    if (message.kind === 'early') return this.receiveEarly(message);
    if (message.kind === 'event') {
      const { event, isAwaited, followsOutput } = message;
      this.ahead.noteEvent(event);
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
    if (!call) return;
    if (message.kind === 'result') this.succeed(call, message.result);
    else call.reject(new Failure(message.blame, message.message));
  }
}
