import { Event, Response } from '@vscode/debugadapter/lib/messages';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EngineEvent } from '../engine/messages/events';
import type { EngineThread } from '../engine/messages/requests';
import { type Blame, reported } from '../errors/failure';
import { clientRefused, unknownRequest } from '../errors/protocol';
import { sessionEnded } from '../errors/run-control';
import { platform } from '../platform';
import { frame } from '../wire/framing';
import { checkedArguments } from './arguments';
import { Deputy, isDeputy } from './deputy/deputy';
import { EngineConnection } from './engine-connection';
import { sendEngineEvent } from './events';
import type { Connection, Feature, RequestContext, TrafficListener } from './feature';
import { settleWithin } from './time-limit';

/** Longer than a detach may take. */
const cleanUpLimit = 6000;
const flushLimit = 500;
const clientAnswerLimit = 60_000;
const errorIds: Record<Blame, number> = { user: 1000, program: 2000, environment: 3000, sharpstep: 4000 };

/** One client's conversation with the adapter: hands each request to its feature, and answers every one. */
export class Session extends ProtocolServer implements Connection {
  client: DebugProtocol.InitializeRequestArguments = { adapterID: 'sharpstep' };
  consoleInput: Connection['consoleInput'];
  stopHandler: Connection['stopHandler'];
  logEchoes: Connection['logEchoes'];
  crashCode: Connection['crashCode'];
  readonly engine: EngineConnection;

  private readonly output = platform.ownProcess.openOutput();
  private readonly barriers: (() => Promise<void>)[] = [];
  private readonly cleanUps: (() => Promise<void>)[] = [];
  /** What cancels each request that has no answer yet. */
  private readonly running = new Map<number, (() => void)[]>();
  private readonly features: Feature[];
  private readonly deputy = platform.runtimes.endsWithDebugger && !isDeputy ? new Deputy(this) : undefined;
  private lastWork: Promise<void> | undefined;
  private trafficListener: TrafficListener | undefined;
  private closing = false;
  private drain: Promise<void> | undefined;

  constructor(thread: EngineThread, features: ((connection: Connection) => Feature)[]) {
    super();
    this.engine = new EngineConnection(
      thread,
      (event) => this.forward(event),
      (failure) => {
        this.send('output', { category: 'important', output: `${failure.message}\n` });
        this.send('terminated');
        this.close();
      },
    );
    this.output.on('error', () => this.close());
    this.onDidSendMessage((message) => {
      this.output.write(frame(message));
      this.trafficListener?.('sent', message as DebugProtocol.ProtocolMessage);
    });
    this.features = [this.protocol(), ...features.map((feature) => feature(this))];
  }

  get backlog(): Promise<void> | undefined {
    if (!this.output.writableNeedDrain) return undefined;
    return (this.drain ??= new Promise((resolve) =>
      this.output.once('drain', () => {
        this.drain = undefined;
        resolve();
      }),
    ));
  }

  send(event: string, body?: object): void {
    this.sendEvent(new Event(event, body));
  }

  request(command: string, args: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.sendRequest(command, args, clientAnswerLimit, (response) => {
        if (response.success) resolve(response.body);
        else reject(clientRefused(command, response.message));
      });
    });
  }

  onTraffic(listener: TrafficListener): void {
    this.trafficListener = listener;
  }

  override handleMessage(message: DebugProtocol.ProtocolMessage): void {
    this.trafficListener?.('received', message);
    super.handleMessage(message);
  }

  beforeStop(barrier: () => Promise<void>): void {
    this.barriers.push(barrier);
  }

  onClose(cleanUp: () => Promise<void>): void {
    this.cleanUps.push(cleanUp);
  }

  stayUntil(done: Promise<void>): void {
    this.lastWork = done;
  }

  close(): void {
    if (this.closing) return;
    this.closing = true;
    void (async () => {
      const cleaning = this.deputy?.hasStarted ? [this.deputy.dismiss()] : this.cleanUps.map((cleanUp) => cleanUp());
      await settleWithin(cleanUpLimit, Promise.allSettled(cleaning));
      await this.lastWork;
      this.engine.abandonAll(sessionEnded());
      await nextTurn();
      await settleWithin(flushLimit, new Promise((resolve) => this.output.write('', resolve)));
      platform.ownProcess.exitNow(0);
    })();
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    const named = { ...request, command: typeof request.command === 'string' ? request.command : '' };
    if (!this.deputy?.takes(named)) void this.answer(named);
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const response: DebugProtocol.Response = new Response(request);
    const cancellers: (() => void)[] = [];
    const followUps: (() => void)[] = [];
    const context: RequestContext = {
      onCancel: (action) => cancellers.push(action),
      progressId: String(request.seq),
      afterResponse: (action) => void followUps.push(action),
    };
    this.running.set(request.seq, cancellers);
    try {
      const handler = this.features.find(({ requests }) => Object.hasOwn(requests, request.command))?.requests[
        request.command
      ];
      if (!handler) throw unknownRequest(request.command);
      response.body = await handler(checkedArguments(request.command, request.arguments) as never, context);
    } catch (error) {
      const { blame, message } = reported(error);
      // The text goes in as a variable, so that braces in it are not taken for placeholders.
      const detail = /[{}]/.test(message) ? { format: '{message}', variables: { message } } : { format: message };
      Object.assign(response, { success: false, message, body: { error: { id: errorIds[blame], ...detail } } });
    }
    this.running.delete(request.seq);
    this.sendResponse(response);
    for (const action of followUps) action();
  }

  private protocol(): Feature {
    return {
      capabilities: { supportsCancelRequest: true, supportsANSIStyling: true },
      requests: {
        initialize: (args: DebugProtocol.InitializeRequestArguments, request) => {
          this.client = args;
          request.afterResponse(() => this.send('initialized'));
          return this.features.reduce((all, feature) => ({ ...all, ...feature.capabilities }), {});
        },
        cancel: ({ requestId, progressId }: DebugProtocol.CancelArguments) => {
          for (const cancel of this.running.get(requestId ?? Number(progressId))?.splice(0) ?? []) cancel();
        },
      },
    };
  }

  private async forward(event: EngineEvent): Promise<void> {
    if (event.kind === 'stopped' || event.kind === 'output') {
      await Promise.allSettled(this.barriers.map((barrier) => barrier()));
    }
    if (event.kind === 'stopped' && this.stopHandler) return this.stopHandler(event.reason);
    sendEngineEvent(this, event);
    // The engine keeps the program stopped until its trace output has been delivered.
    if (event.kind === 'output' && !this.closing) await this.backlog;
  }
}
