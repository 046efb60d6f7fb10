// At an `attach`, the conversation may pass to another adapter: the one that is debugging the program already, or a
// deputy. This one then only carries messages.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { Readable, Writable } from 'node:stream';
import { deputyEnded } from '../errors/attach';
import { sharingNotes } from '../errors/sharing';
import { isObject } from '../launch/configuration/shapes';
import { Deferred } from '../launch/deferred';
import { platform } from '../platform';
import { frame, MessageReader, Unreadable } from '../wire/framing';
import { isDeputy, startDeputy } from './deputy/deputy';
import type { Connection } from './feature';
import { adapterToJoin } from './sharing/join-relay';
import type { OtherClients } from './sharing/joining';

export interface OtherAdapter {
  kind: 'shared' | 'deputy';
  input: Writable;
  output: Readable;
}

export interface Principal extends Pick<Connection, 'backlog' | 'sendToClient' | 'request' | 'close'> {
  sendResponse(response: Dap.Response): void;
  handleMessage(request: Dap.Request): void;
}

const setsState = /^(initialize|configurationDone|set\w*Breakpoints)$/;

export class Relay {
  /** The requests that this adapter has answered, and whose effects the other needs too. */
  private readonly repeated = new Map<number, Dap.Request>();
  private readonly unanswered = new Map<number, Dap.Request>();
  private readonly over = new Deferred();
  private other: OtherAdapter | undefined;
  private mayPassOn = true;
  private mayJoin = true;
  private hasHeard = false;
  private hasTerminated = false;

  constructor(private readonly principal: Principal) {}

  get isActive(): boolean {
    return this.other !== undefined;
  }

  /** Whether it is the other adapter that answers this request. */
  takes(request: Dap.Request): boolean {
    if (!this.other) {
      this.mayPassOn &&= request.command !== 'launch';
      if (!this.mayPassOn) return false;
      if (setsState.test(request.command)) this.repeated.set(request.seq, request);
      if (request.command !== 'attach' || !this.start(request.arguments)) return false;
    }
    const isPassed = this.pass(request);
    if (isPassed) this.unanswered.set(request.seq, request);
    return isPassed;
  }

  /** This adapter has a program of its own from now on. */
  stayOut(): void {
    this.mayPassOn = false;
    this.repeated.clear();
  }

  /** Resolves when the other adapter has left the program, or has said that it stays. */
  dismiss(): Promise<void> {
    this.other?.input.end();
    return this.over.promise;
  }

  private start(args: unknown): boolean {
    if (isObject(args) && args.dumpPath) return false;
    const needsDeputy = platform.runtimes.endsWithDebugger && !isDeputy;
    this.other = (this.mayJoin ? adapterToJoin(args) : undefined) ?? (needsDeputy ? startDeputy() : undefined);
    if (!this.other) return false;
    this.follow(this.other);
    for (const request of this.repeated.values()) this.pass(request);
    return true;
  }

  private follow({ kind, input, output }: OtherAdapter): void {
    const reader = new MessageReader();
    for (const stream of [input, output]) stream.on('error', () => undefined);
    output.on('data', (chunk: Buffer) => {
      this.hasHeard = true;
      for (const message of reader.read(chunk)) if (!(message instanceof Unreadable)) this.relay(message);
      const { backlog } = this.principal;
      if (!backlog) return;
      output.pause();
      void backlog.then(() => output.resume());
    });
    output.on('close', () => (kind === 'shared' ? this.takeBack() : this.endWithDeputy()));
  }

  private endWithDeputy(): void {
    this.terminate(deputyEnded);
    this.principal.close();
  }

  /** If the other has never spoken, its socket was left from one that died, and the program may be free by now. */
  private takeBack(): void {
    this.other = undefined;
    this.mayJoin = false;
    if (this.hasHeard) {
      this.stayOut();
      this.terminate(sharingNotes.hostEnded);
    }
    const requests = [...this.unanswered.values()];
    this.unanswered.clear();
    for (const request of requests) this.principal.handleMessage(request);
  }

  private terminate(reason: string): void {
    if (!this.hasTerminated) {
      this.principal.sendToClient('output', { category: 'important', output: `${reason}\n` });
      this.principal.sendToClient('terminated');
    }
    this.over.resolve();
  }

  /** False for a message that is nested too deeply to be written, which this adapter refuses as well. */
  private pass(message: object): boolean {
    try {
      this.other?.input.write(frame(message));
      return true;
    } catch {
      return false;
    }
  }

  private relay(message: Dap.ProtocolMessage): void {
    if (message.type === 'event') this.relayEvent(message as Dap.Event);
    else if (message.type === 'response') this.relayResponse(message as Dap.Response);
    else if (this.other?.kind === 'deputy') this.relayRequest(message as Dap.Request);
  }

  private relayEvent({ event, body }: Dap.Event): void {
    if (event !== 'initialized') this.principal.sendToClient(event, body as object | undefined);
    if (event !== 'terminated') return;
    this.hasTerminated = true;
    this.over.resolve();
  }

  private relayResponse(response: Dap.Response): void {
    if (this.repeated.delete(response.request_seq)) return this.updateBreakpoints(response);
    this.unanswered.delete(response.request_seq);
    this.principal.sendResponse({ ...response, seq: 0 });
    if (response.command !== 'disconnect') return;
    if ((response.body as OtherClients | undefined)?.otherClients) this.over.resolve();
    this.principal.close();
  }

  /** Where the program is there already, they bind at once, and only this answer says so. */
  private updateBreakpoints({ body }: Dap.Response): void {
    const { breakpoints = [] } = (body ?? {}) as Partial<Dap.SetBreakpointsResponse['body']>;
    for (const breakpoint of this.other?.kind === 'shared' ? breakpoints : []) {
      if (breakpoint.id !== undefined) this.principal.sendToClient('breakpoint', { reason: 'changed', breakpoint });
    }
  }

  private relayRequest({ seq, command, ...request }: Dap.Request): void {
    const response = { type: 'response', request_seq: seq, command };
    this.principal.request(command, request.arguments as object).then(
      (body) => this.pass({ ...response, success: true, body }),
      (error: Error) => this.pass({ ...response, success: false, message: error.message }),
    );
  }
}
