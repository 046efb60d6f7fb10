import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EngineEvent } from '../engine/messages/events';
import type { EngineThread } from '../engine/messages/requests';
import { sessionEnded } from '../errors/run-control';
import { sharingNotes } from '../errors/sharing';
import type { ProcessToDebug } from '../launch/process-to-debug';
import { platform } from '../platform';
import { Conversation } from './conversation';
import { EngineConnection } from './engine-connection';
import { sendEngineEvent } from './events';
import type { Connection, Feature, ProgramState } from './feature';
import { readMessages } from './input';
import { quiet } from './program/console-lines';
import { ListeningWatch } from './program/listening';
import { Relay } from './relay';
import { History } from './sharing/history';
import { joining, leaving } from './sharing/joining';
import { acceptClients } from './sharing/listener';
import { narrate } from './sharing/narration';
import { settleWithin } from './time-limit';

type MakeFeature = (connection: Connection) => Feature;

/** Longer than a detach may take. */
const cleanUpLimit = 6000;
const flushLimit = 500;
/** The program waits for its first client to read. One that has joined is dropped when it is this many bytes behind. */
const longestBacklog = 64 * 2 ** 20;

const ofProgram = /^(output|process|exited|terminated|sharpstep\/(listening|test\w+))$/;
const moves = /^(continue|next|stepIn|stepOut)$/;

/** One debugged program, and the clients that share it. The first has started this process, and the others join. */
export class Session {
  readonly engine: EngineConnection;
  readonly history = new History();
  readonly program: ProgramState = { history: this.history };
  readonly first: Conversation;
  readonly barriers: (() => Promise<void>)[] = [];
  readonly cleanUps: (() => Promise<void>)[] = [];
  lastWork: Promise<void> | undefined;

  private readonly connected = new Set<Conversation>();
  /** Those that hear of the program. */
  private readonly admitted = new Set<Conversation>();
  private readonly lifecycle: Feature;
  private readonly listening = new ListeningWatch();
  private stop: Extract<EngineEvent, { kind: 'stopped' }> | undefined;
  private stopAccepting: (() => void) | undefined;
  private lastClientId = 0;
  private isOver = false;
  private closing = false;

  /** `lifecycle` is made once, and the other features once for each client. */
  constructor(
    thread: EngineThread,
    lifecycle: MakeFeature,
    private readonly features: MakeFeature[],
  ) {
    this.engine = new EngineConnection(
      thread,
      (event, followsOutput) => this.forward(event, followsOutput),
      (lines) => {
        this.first.output.cork();
        for (const line of lines) sendEngineEvent(this.first, line);
        this.first.output.uncork();
      },
      (failure) => {
        this.announce('output', { category: 'important', output: `${failure.message}\n` });
        this.announce('terminated');
        this.close();
      },
    );
    this.first = new Conversation(this, 0, platform.ownProcess.openOutput());
    this.first.relay = new Relay(this.first);
    this.lifecycle = lifecycle(this.first);
    this.equip(this.first);
    this.admitted.add(this.first);
  }

  has(client: Conversation): boolean {
    return this.connected.has(client);
  }

  /** Tells every client of an event that is about the program. False for any other. */
  announce(event: string, body?: object): boolean {
    if (!ofProgram.test(event)) return false;
    this.engine.lines.flush();
    this.history.add(event, body);
    if (event === 'terminated') this.endSharing();
    for (const client of this.admitted) client.sendToClient(event, body);
    if (event !== 'output') return true;
    const { output, category } = body as DebugProtocol.OutputEvent['body'];
    for (const url of this.listening.addressesIn(output, category)) this.announce('sharpstep/listening', { url });
    this.dropLaggards();
    return true;
  }

  share(toDebug: ProcessToDebug, isWanted: boolean): void {
    this.first.relay?.stayOut();
    if (isWanted && !this.isOver) this.stopAccepting = acceptClients(toDebug, (socket) => this.accept(socket));
  }

  /** Tells a client that joins where things stand, in its turn among the engine's events. */
  async admit(client: Conversation): Promise<void> {
    const modules = await this.engine.call('modules').catch(() => []);
    await this.engine.inTurn(() => {
      if (!this.has(client)) return;
      this.tellOthers(client, sharingNotes.joined(client.name));
      this.admitted.add(client);
      for (const { event, body } of this.history.events) {
        client.sendToClient(event, event === 'process' ? { ...body, startMethod: 'attach' } : body);
      }
      for (const module of modules) client.sendToClient('module', { reason: 'new', module });
      this.say(client, sharingNotes.welcome(this.namesBesides(client)));
      if (this.stop && !this.isOver) this.sendTo(client, this.stop);
    });
  }

  namesBesides(client: Conversation): string[] {
    return [...this.admitted].filter((other) => other !== client).map(({ name }) => name);
  }

  goesOnWithout(client: Conversation, endsProgram = false): boolean {
    if (this.namesBesides(client).length === 0) return false;
    return client === this.first ? !endsProgram && !this.isOver : !endsProgram || this.isOver;
  }

  /** For a client that has disconnected or died. It takes its breakpoints and filters along. */
  leave(client: Conversation): void {
    if (!this.has(client) || this.closing) return;
    if (!this.goesOnWithout(client)) return this.close();
    this.connected.delete(client);
    client.hangUp();
    if (client !== this.first) client.output.end();
    const forgotten = this.engine.call('forgetClient', { clientId: client.clientId }).catch(() => undefined);
    if (this.admitted.delete(client))
      void forgotten.then(() => this.tellOthers(client, sharingNotes.left(client.name)));
  }

  noteRequest(client: Conversation, command: string, args: unknown): void {
    const line = this.connected.size > 1 ? narrate(client.name, command, args) : undefined;
    if (line !== undefined) this.tellOthers(client, line);
  }

  /** A client takes its own step for granted, and only the others need to hear of it. */
  noteSuccess(mover: Conversation, command: string): void {
    if (!moves.test(command)) return;
    void this.engine.inTurn(() => {
      const { stop } = this;
      this.stop = undefined;
      for (const client of stop ? this.admitted : []) {
        if (client !== mover) this.sendTo(client, { kind: 'continued', threadId: stop?.threadId ?? 0 });
      }
    });
  }

  /** Cleans up and ends the adapter. */
  close(): void {
    if (this.closing) return;
    this.closing = true;
    this.endSharing();
    void (async () => {
      const { relay } = this.first;
      const cleaning = relay?.isActive ? [relay.dismiss()] : this.cleanUps.map((cleanUp) => cleanUp());
      await settleWithin(cleanUpLimit, Promise.allSettled(cleaning));
      await this.lastWork;
      this.engine.abandonAll(sessionEnded());
      await nextTurn();
      const flushes = [...this.connected].map(({ output }) => new Promise((resolve) => output.write('', resolve)));
      await settleWithin(flushLimit, Promise.all(flushes));
      platform.ownProcess.exitNow(0);
    })();
  }

  private endSharing(): void {
    this.isOver = true;
    this.stopAccepting?.();
  }

  private equip(client: Conversation): void {
    const own = this.features.map((feature) => feature(client));
    client.features.push(leaving(this, client, this.lifecycle), this.lifecycle, ...own);
    this.connected.add(client);
  }

  private accept(socket: Socket): void {
    const client = new Conversation(this, ++this.lastClientId, socket);
    client.features.push(joining(this, client));
    this.equip(client);
    const leave = (): void => this.leave(client);
    socket.on('close', leave);
    readMessages(socket, client, leave);
  }

  private dropLaggards(): void {
    for (const client of this.admitted) {
      if (client !== this.first && client.output.writableLength > longestBacklog) client.output.destroy();
    }
  }

  private say(client: Conversation, line: string): void {
    client.sendToClient('output', { category: 'console', output: `${quiet(client, line)}\n` });
  }

  private tellOthers(actor: Conversation, line: string): void {
    for (const client of this.admitted) if (client !== actor) this.say(client, line);
  }

  private sendTo(client: Conversation, event: EngineEvent): void {
    const ids = event.kind === 'stopped' ? (event.reason.breakpointIds ?? []) : [];
    const owners = [...this.connected].filter((any) => ids.some((id) => any.breakpointIds.of(id) !== undefined));
    const [owner] = owners.includes(client) ? [] : owners;
    if (event.kind !== 'stopped' || !owner) return sendEngineEvent(client, event);
    const description = event.reason.description ?? sharingNotes.othersBreakpoint(owner.name);
    sendEngineEvent(client, { ...event, reason: { ...event.reason, description } });
  }

  private async forward(event: EngineEvent, followsOutput = false): Promise<void> {
    if (!followsOutput && (event.kind === 'stopped' || event.kind === 'output')) {
      await Promise.allSettled(this.barriers.map((barrier) => barrier()));
    }
    const { program } = this;
    if (event.kind === 'stopped' && program.stopHandler) return program.stopHandler(event.reason);
    if (event.kind === 'stopped') this.stop = event;
    if (event.kind === 'continued') this.stop = undefined;
    if (event.kind === 'output') {
      sendEngineEvent(this.first, event);
      // The engine keeps the program stopped until its trace output has been delivered.
      if (!this.closing) await this.first.backlog;
      return;
    }
    for (const client of event.kind === 'breakpoint' ? this.connected : this.admitted) this.sendTo(client, event);
  }
}
