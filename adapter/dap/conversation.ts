import { Event, Response } from '@vscode/debugadapter/lib/messages';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Writable } from 'node:stream';
import { type Blame, reported } from '../errors/failure';
import { clientRefused, unknownRequest } from '../errors/protocol';
import { sharingNotes } from '../errors/sharing';
import { frameInPieces } from '../wire/framing';
import { checkedArguments } from './arguments';
import type { EngineConnection } from './engine-connection';
import type { ClientTraits, Connection, Feature, ProgramState, RequestContext, TrafficListener } from './feature';
import type { Relay } from './relay';
import { SecretFilter } from './secret-filter';
import type { Session } from './session';
import { BreakpointIds } from './sharing/breakpoint-ids';

const clientAnswerLimit = 60_000;
const longestName = 80;
const errorIds: Record<Blame, number> = { user: 1000, program: 2000, environment: 3000, sharpstep: 4000 };

/** One client's conversation with the adapter: hands each request to its feature, and answers every one. */
export class Conversation extends ProtocolServer implements Connection {
  client: ClientTraits = { adapterID: 'sharpstep' };
  readonly engine: EngineConnection;
  readonly program: ProgramState;
  readonly breakpointIds = new BreakpointIds();
  readonly features: Feature[] = [this.protocol()];
  /** Of the client that has started this adapter. */
  relay: Relay | undefined;

  /** What cancels each request that has no answer yet. */
  private readonly running = new Map<number, (() => void)[]>();
  private secrets: SecretFilter | undefined;
  private trafficListener: TrafficListener | undefined;
  private drain: Promise<void> | undefined;
  private endDrain: (() => void) | undefined;
  private hasTerminated = false;
  private isOpen = true;

  constructor(
    private readonly session: Session,
    readonly clientId: number,
    readonly output: Writable,
  ) {
    super();
    this.engine = session.engine;
    this.program = session.program;
    output.on('error', () => session.leave(this));
    this.onDidSendMessage((message) => {
      if (!this.isOpen) return;
      for (const piece of frameInPieces(message)) output.write(piece);
      this.trafficListener?.('sent', message as DebugProtocol.ProtocolMessage);
    });
  }

  /** For the other clients' consoles. */
  get name(): string {
    const name: unknown = this.client.clientName ?? this.client.clientID;
    return typeof name === 'string' && name ? name.replace(/\p{C}/gu, ' ').slice(0, longestName) : sharingNotes.unnamed;
  }

  get backlog(): Promise<void> | undefined {
    if (!this.isOpen || !this.output.writableNeedDrain) return undefined;
    return (this.drain ??= new Promise((resolve) => {
      this.endDrain = () => {
        this.drain = undefined;
        resolve();
      };
      this.output.once('drain', this.endDrain);
    }));
  }

  send(event: string, body?: object): void {
    if (!this.session.announce(event, body)) this.sendToClient(event, body);
  }

  sendToClient(event: string, body?: object): void {
    if (event === 'terminated' && this.hasTerminated) return;
    this.hasTerminated ||= event === 'terminated';
    if (event === 'stopped') this.secrets?.noteStop(body ?? {});
    this.sendEvent(new Event(event, this.secrets ? this.secrets.inAny(body) : body));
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
    if (!this.isOpen) return;
    this.trafficListener?.('received', message);
    super.handleMessage(message);
  }

  beforeStop(barrier: () => Promise<void>): void {
    this.session.barriers.push(barrier);
  }

  onClose(cleanUp: () => Promise<void>): void {
    this.session.cleanUps.push(cleanUp);
  }

  stayUntil(done: Promise<void>): void {
    this.session.lastWork = done;
  }

  readonly share: Connection['share'] = (toDebug, isWanted) => this.session.share(toDebug, isWanted);

  close(): void {
    this.session.close();
  }

  /** Cancels what the client has asked for, and neither hears nor tells it any more. */
  hangUp(): void {
    this.isOpen = false;
    for (const cancellers of this.running.values()) for (const cancel of cancellers.splice(0)) cancel();
    this.endDrain?.();
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    const named = { ...request, command: typeof request.command === 'string' ? request.command : '' };
    if (!this.relay?.takes(named)) void this.answer(named);
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const { command } = request;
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
      const handler = this.features.find(({ requests }) => Object.hasOwn(requests, command))?.requests[command];
      if (!handler) throw unknownRequest(command);
      const args = checkedArguments(command, request.arguments);
      this.session.noteRequest(this, command, args);
      const body = await handler(args as never, context);
      this.session.noteSuccess(this, command);
      response.body = this.secrets ? this.secrets.inAnswer(command, args, body) : body;
    } catch (error) {
      const { blame, message: text } = reported(error);
      const message = this.secrets?.inAny(text) ?? text;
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
        initialize: (args: ClientTraits, request) => {
          this.client = args;
          this.secrets = args.hidesSecrets ? new SecretFilter() : undefined;
          request.afterResponse(() => this.send('initialized'));
          return this.features.reduce((all, feature) => ({ ...all, ...feature.capabilities }), {});
        },
        cancel: ({ requestId, progressId }: DebugProtocol.CancelArguments) => {
          for (const cancel of this.running.get(requestId ?? Number(progressId))?.splice(0) ?? []) cancel();
        },
      },
    };
  }
}
