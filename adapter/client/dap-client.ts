import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import { adapterEnded, malformedMessage, Refusal } from '../errors/client';
import { asFailure, type Failure } from '../errors/failure';
import { outlivingParent } from '../platform/child-processes';
import { frame, MessageReader, Unreadable } from '../wire/framing';
import type { DapEvent, Requests, ReverseRequestHandlers } from './protocol';

/** A command that serves DAP on its standard streams. */
export interface AdapterCommand {
  command: string;
  args: string[];
}

export interface AdapterOptions {
  /** The path of sharpstep.js, or a command that reaches an adapter elsewhere. */
  script: string | AdapterCommand;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  reverseRequests?: ReverseRequestHandlers;
}

interface AdapterExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

interface PendingRequest {
  resolve(body: unknown): void;
  reject(failure: Failure): void;
}

const keptStderrLength = 16_384;
const closingGraceMs = 10_000;

/** One `sharpstep dap` process, and the conversation with it. */
export class DapClient {
  readonly adapter: ChildProcessWithoutNullStreams;
  /** Settles once the adapter has ended and all that it sent has been delivered. It never rejects. */
  readonly closed: Promise<AdapterExit>;
  /** The clients that go on debugging the program, once this one has disconnected. */
  leftTo: string[] | undefined;
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private readonly pending = new Map<number, PendingRequest>();
  private readonly reader = new MessageReader();
  private lastSeq = 0;
  private stderrTail = '';
  private ending: Failure | undefined;

  constructor(private readonly options: AdapterOptions) {
    const { script, cwd, env } = options;
    const { command, args } =
      typeof script === 'string' ? { command: process.execPath, args: [script, 'dap'] } : script;
    this.adapter = spawn(command, args, { cwd, env, ...outlivingParent });
    this.adapter.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    this.adapter.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-keptStderrLength);
    });
    // A write fails only when the adapter has gone, and its exit says more about that than EPIPE does.
    this.adapter.stdin.on('error', () => undefined);
    this.adapter.on('error', (error) => this.end(adapterEnded(`could not be run: ${error.message}`, '')));
    this.closed = new Promise((resolve) => {
      this.emitter.once('left', () => {
        this.end(adapterEnded('has been left to its other clients', ''));
        resolve({ code: null, signal: null });
      });
      this.adapter.on('close', (code, signal) => {
        this.end(adapterEnded(signal ? `was ended by ${signal}` : `exited with code ${code}`, this.stderrTail));
        resolve({ code, signal });
      });
    });
  }

  /** The end of what the adapter has written to its standard error. */
  get stderr(): string {
    return this.stderrTail;
  }

  /** Why no request can be answered any more, once that is so. */
  get failure(): Failure | undefined {
    return this.ending;
  }

  /** Gives the response's body, or rejects with a `Refusal`. Aborting `signal` asks the adapter to cancel. */
  async request<Name extends keyof Requests>(
    command: Name,
    args: Requests[Name]['arguments'],
    signal?: AbortSignal,
  ): Promise<Requests[Name]['body']> {
    if (this.ending) throw this.ending;
    signal?.throwIfAborted();
    const seq = this.send({ type: 'request', command, arguments: args });
    const cancel = (): void => void this.send({ type: 'request', command: 'cancel', arguments: { requestId: seq } });
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => this.pending.set(seq, { resolve, reject }));
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Calls `listener` with each event as it arrives. Returns a function that unsubscribes. */
  onEvent(listener: (event: DapEvent) => void): () => void {
    this.emitter.on('event', listener);
    return () => this.emitter.off('event', listener);
  }

  /** Every event from this call until the adapter ends, in order. They queue while the consumer is busy. */
  events(): AsyncIterable<DapEvent> {
    const queue = on(this.emitter, 'event', { close: ['end'] }) as AsyncIterable<[DapEvent]>;
    const hasEnded = this.ending !== undefined;
    return (async function* () {
      if (hasEnded) return;
      for await (const [event] of queue) yield event;
    })();
  }

  /** Disconnects and waits until the adapter is gone, unless it stays for other clients. One that hangs is killed. */
  async close(args: Dap.DisconnectArguments = {}): Promise<AdapterExit> {
    const timer = setTimeout(() => this.adapter.kill('SIGKILL'), closingGraceMs);
    const answer = await this.request('disconnect', args).catch(() => undefined);
    this.adapter.stdin.end();
    this.leftTo = answer?.otherClients;
    if (this.leftTo) this.letGo();
    return this.closed.finally(() => clearTimeout(timer));
  }

  private letGo(): void {
    for (const stream of [this.adapter.stdout, this.adapter.stderr]) stream.destroy();
    this.adapter.unref();
    this.emitter.emit('left');
  }

  private send(message: Partial<Dap.Request> | Partial<Dap.Response>): number {
    this.adapter.stdin.write(frame({ seq: ++this.lastSeq, ...message }));
    return this.lastSeq;
  }

  private receive(chunk: Buffer): void {
    try {
      for (const message of this.reader.read(chunk)) {
        if (message instanceof Unreadable) throw malformedMessage(message.excerpt);
        if (message.type === 'event') this.emitter.emit('event', message);
        else if (message.type === 'response') this.settle(message as Dap.Response);
        else void this.answer(message as Dap.Request);
      }
    } catch (error) {
      this.end(asFailure(error));
      this.adapter.kill();
    }
  }

  private settle(response: Dap.Response): void {
    const request = this.pending.get(response.request_seq);
    this.pending.delete(response.request_seq);
    if (response.success) request?.resolve(response.body);
    else request?.reject(new Refusal(response.command, reasonOf(response)));
  }

  private async answer({ seq, command, ...request }: Dap.Request): Promise<void> {
    const response = { type: 'response', request_seq: seq, command };
    const handlers = this.options.reverseRequests as Record<string, (args: unknown) => unknown> | undefined;
    try {
      const handler = handlers?.[command];
      if (handler) this.send({ ...response, success: true, body: await handler(request.arguments) });
      else this.send({ ...response, success: false, message: `This client does not support ${command}.` });
    } catch (error) {
      this.send({ ...response, success: false, message: error instanceof Error ? error.message : String(error) });
    }
  }

  private end(failure: Failure): void {
    this.ending ??= failure;
    for (const request of this.pending.values()) request.reject(this.ending);
    this.pending.clear();
    this.emitter.emit('end');
  }
}

function reasonOf(response: Dap.Response): string {
  const error = (response.body as Dap.ErrorResponse['body'] | undefined)?.error;
  const detailed = error?.format.replace(/\{(\w+)\}/g, (hole, name: string) => error.variables?.[name] ?? hole);
  return detailed ?? response.message ?? `The ${response.command} request failed.`;
}
