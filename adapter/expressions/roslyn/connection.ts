import path from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { roslynCancelled, roslynSilent } from '../../errors/roslyn';
import type { Response } from './protocol';
import type { RelayMessage, RelaySetup } from './relay';

const answerLimit = 120_000;
const pollInterval = 50;

/** Nothing if the process has ended before it answered. */
export type Answer = Response | undefined;

/** One instance of the helper process. It ends by itself when the adapter does, as its input closes. */
export class Connection {
  /** Why it ended, once it has. */
  ending: string | undefined;
  /** The ids of the data that it has been sent. */
  readonly received = new Set<string>();
  private readonly port: MessagePort;
  private readonly posted = new Int32Array(new SharedArrayBuffer(4));
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  constructor(start: Pick<RelaySetup, 'command' | 'args' | 'env'>) {
    const { port1, port2 } = new MessageChannel();
    const workerData: RelaySetup = { ...start, port: port2, posted: this.posted };
    const relay = new Worker(path.join(__dirname, 'roslyn-relay.js'), { workerData, transferList: [port2] });
    relay.on('error', ({ message }) => this.accept({ ended: message })).unref();
    this.port = port1.on('message', (message: RelayMessage) => this.accept(message));
  }

  send(kind: string, body: object, onAnswer: (answer: Answer) => void): void {
    this.waiting.set(++this.lastId, onAnswer);
    this.port.postMessage(JSON.stringify({ id: this.lastId, kind, body }));
  }

  /** Blocks the thread until the answer has come. */
  ask(kind: string, body: object, isCancelled?: () => boolean): Answer {
    const answers: Answer[] = [];
    this.send(kind, body, (answer) => answers.push(answer));
    const deadline = performance.now() + answerLimit;
    while (answers.length === 0) {
      const seen = Atomics.load(this.posted, 0);
      const received = receiveMessageOnPort(this.port);
      if (received) this.accept(received.message as RelayMessage);
      else if (isCancelled?.()) throw roslynCancelled();
      else if (performance.now() < deadline) Atomics.wait(this.posted, 0, seen, pollInterval);
      else {
        this.port.postMessage(null);
        this.accept({ ended: '' });
        throw roslynSilent(answerLimit / 1000);
      }
    }
    return answers[0];
  }

  private accept(message: RelayMessage): void {
    if ('line' in message) {
      const response = JSON.parse(message.line) as Response;
      this.waiting.get(response.id)?.(response);
      this.waiting.delete(response.id);
      return;
    }
    this.ending ??= message.ended;
    for (const onAnswer of this.waiting.values()) onAnswer(undefined);
    this.waiting.clear();
  }
}
