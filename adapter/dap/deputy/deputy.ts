// Where a program ends with its debugger, the process that an editor may kill must not be the one that attaches. So it
// hands the conversation to a second adapter, the deputy, which detaches when its input ends.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { deputyEnded } from '../../errors/attach';
import { Deferred } from '../../launch/deferred';
import { childProcess, outlivingParent } from '../../platform/child-processes';
import { frame, MessageReader, Unreadable } from '../../wire/framing';
import type { Connection } from '../feature';

/** In a deputy, this has the id of the adapter that the editor started. */
export const deputyVariable = 'SHARPSTEP_DEPUTY_OF';

export const isDeputy = process.env[deputyVariable] !== undefined;

const setsState = /^(initialize|configurationDone|set\w*Breakpoints)$/;

export interface Principal extends Pick<Connection, 'backlog' | 'send' | 'request' | 'close'> {
  sendResponse(response: Dap.Response): void;
}

/** The first adapter's end of a deputy, which starts at an `attach`. */
export class Deputy {
  /** The requests that the first adapter has answered, and whose effects the deputy needs too. */
  private readonly repeated: Dap.Request[] = [];
  private readonly over = new Deferred();
  private input: Writable | undefined;
  private hasLaunched = false;
  private hasTerminated = false;

  constructor(private readonly principal: Principal) {}

  get hasStarted(): boolean {
    return this.input !== undefined;
  }

  /** Whether it is the deputy that answers this request. */
  takes(request: Dap.Request): boolean {
    if (!this.input) {
      this.hasLaunched ||= request.command === 'launch';
      if (this.hasLaunched) return false;
      if (setsState.test(request.command)) this.repeated.push(request);
      if (request.command !== 'attach') return false;
      this.start();
    }
    return this.pass(request);
  }

  /** Resolves when the deputy has left the program, or has said that it stays until it can. */
  dismiss(): Promise<void> {
    this.input?.end();
    return this.over.promise;
  }

  private start(): void {
    // Node closes a child's standard input when the child exits, as this one does at once.
    const starter = childProcess().spawn(process.execPath, [path.join(__dirname, 'start-deputy.js')], {
      ...outlivingParent,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      env: { ...process.env, [deputyVariable]: String(process.pid) },
    });
    const [, output, errors, input] = starter.stdio as unknown as [null, Readable, Readable, Writable];
    starter.on('error', (error) => console.error(error));
    errors.on('data', (chunk: Buffer) => process.stderr.write(chunk));
    for (const stream of [output, errors, input]) stream.on('error', () => undefined);
    this.input = input;
    this.follow(output);
    for (const request of this.repeated) this.pass(request);
  }

  private follow(output: Readable): void {
    const reader = new MessageReader();
    output.on('data', (chunk: Buffer) => {
      for (const message of reader.read(chunk)) if (!(message instanceof Unreadable)) this.relay(message);
      const { backlog } = this.principal;
      if (!backlog) return;
      output.pause();
      void backlog.then(() => output.resume());
    });
    output.on('close', () => {
      if (!this.hasTerminated) {
        this.principal.send('output', { category: 'important', output: `${deputyEnded}\n` });
        this.principal.send('terminated');
      }
      this.over.resolve();
      this.principal.close();
    });
  }

  /** False for a message that is nested too deeply to be written, which the first adapter refuses as well. */
  private pass(message: object): boolean {
    try {
      this.input?.write(frame(message));
      return true;
    } catch {
      return false;
    }
  }

  private relay(message: Dap.ProtocolMessage): void {
    if (message.type === 'event') this.relayEvent(message as Dap.Event);
    else if (message.type === 'response') this.relayResponse(message as Dap.Response);
    else this.relayRequest(message as Dap.Request);
  }

  private relayEvent({ event, body }: Dap.Event): void {
    if (event !== 'initialized') this.principal.send(event, body as object | undefined);
    if (event !== 'terminated') return;
    this.hasTerminated = true;
    this.over.resolve();
  }

  private relayResponse(response: Dap.Response): void {
    const index = this.repeated.findIndex(({ seq }) => seq === response.request_seq);
    if (index >= 0) return void this.repeated.splice(index, 1);
    this.principal.sendResponse({ ...response, seq: 0 });
    if (response.command === 'disconnect') this.principal.close();
  }

  private relayRequest({ seq, command, ...request }: Dap.Request): void {
    const response = { type: 'response', request_seq: seq, command };
    this.principal.request(command, request.arguments as object).then(
      (body) => this.pass({ ...response, success: true, body }),
      (error: Error) => this.pass({ ...response, success: false, message: error.message }),
    );
  }
}
