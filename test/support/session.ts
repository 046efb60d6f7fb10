import assert from 'node:assert/strict';
import { type AdapterOptions, DapClient } from '../../adapter/client/dap-client';
import type { DapEvent, Events } from '../../adapter/client/protocol';
import { afterTest } from './cleanup';
import { runtimeEnvironment } from './dotnet';
import { lookThroughDumps } from './dump-mode';
import { describeHang } from './hang';
import { sharpstepScript } from './paths';
import { isOn, withUnixLines } from './platforms';
import { assertAllEnd, descendantsOf, findProcess, kill, patienceMs, type SeenProcess } from './processes';

/** The environment in which tests run Sharpstep. */
export function adapterEnvironment(overrides?: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const preload = process.env.SHARPSTEP_TEST_PRELOAD;
  return { ...process.env, ...runtimeEnvironment, ...(preload && { LD_PRELOAD: preload }), ...overrides };
}

/** A running adapter and all the events that it has sent. It is ended with the test that made it. */
export class Session {
  readonly client: DapClient;
  /** Every event so far, in order. */
  readonly log: DapEvent[] = [];
  private readonly started: SeenProcess[] = [];
  private readonly waiters = new Set<() => void>();

  /** `options.env` adds to the adapter's environment. */
  constructor(options: Partial<AdapterOptions> = {}) {
    const startAdapter = () =>
      new DapClient({ script: sharpstepScript, ...options, env: adapterEnvironment(options.env) });
    this.client = startAdapter();
    const wake = () => this.waiters.forEach((waiter) => waiter());
    const note = (event: DapEvent) => {
      if (event.event === 'output')
        this.log.push({ ...event, body: { ...event.body, output: withUnixLines(event.body.output) } });
      else this.log.push(event);
      if (event.event === 'process') this.noteProcesses();
      wake();
    };
    this.client.onEvent(note);
    if (isOn('dump')) lookThroughDumps(this.client, startAdapter, note);
    void this.client.closed.then(wake);
    afterTest(() => this.end());
  }

  /** The id of the debugged process, once the adapter has told it. */
  get pid(): number | undefined {
    return this.events('process').at(-1)?.systemProcessId;
  }

  /** The first that the runtime has reported. */
  get mainThreadId(): number {
    return this.events('thread')[0]?.threadId ?? 0;
  }

  get output(): { stdout: string; stderr: string; console: string } {
    const textOf = (wanted: string) =>
      withUnixLines(
        this.events('output')
          .filter(({ category = 'console' }) => category === wanted)
          .map(({ output }) => output)
          .join('')
          // The runtime's tool for dumps shares the program's output.
          .replace(/\[createdump\] .*\r?\n/g, ''),
      );
    return { stdout: textOf('stdout'), stderr: textOf('stderr'), console: textOf('console') };
  }

  /** The bodies of the events of one name so far. */
  events<Name extends keyof Events>(name: Name): Events[Name][] {
    return this.log.filter(({ event }) => event === name).map(({ body }) => body as Events[Name]);
  }

  /** The first event that fits, whether it has come already or is yet to come. */
  async waitForEvent<Name extends keyof Events>(
    name: Name,
    fits: (body: Events[Name]) => boolean = () => true,
  ): Promise<Events[Name]> {
    await this.waitUntil(`a "${name}" event`, () => this.events(name).some(fits));
    return this.events(name).find(fits) as Events[Name];
  }

  /** Waits until stdout, stderr or the console holds the text, and gives all that this one holds. */
  async waitForOutput(text: string | RegExp): Promise<string> {
    const find = () =>
      Object.values(this.output).find((output) =>
        typeof text === 'string' ? output.includes(text) : text.test(output),
      );
    await this.waitUntil(`the output ${text}`, () => find() !== undefined);
    return find() as string;
  }

  /** Disconnects, and fails if the adapter has to be killed or leaves a process behind. */
  async end(): Promise<void> {
    const ownChildren = this.noteProcesses();
    const wasKilled = this.client.adapter.killed || this.client.failure !== undefined;
    const { signal } = await this.client.close();
    kill(ownChildren);
    await assertAllEnd(this.started);
    assert.ok(wasKilled || !this.client.adapter.killed, `The adapter did not end after disconnect, until ${signal}.`);
  }

  async waitUntil(what: string, isMet: () => boolean): Promise<void> {
    const deadline = Date.now() + patienceMs;
    while (!isMet()) {
      const obstacle = this.obstacle();
      if (obstacle) assert.fail(`Waited for ${what}. ${obstacle}\n${this.lastEvents()}`);
      if (Date.now() >= deadline) {
        const events = this.lastEvents();
        const hang = this.pid === undefined ? '' : await describeHang(this.client, this.pid);
        assert.fail(`Waited for ${what}. Nothing came.\n${events}\n${hang}\n${this.client.stderr}`);
      }
      await this.change(deadline);
    }
  }

  private obstacle(): string | undefined {
    if (this.log.some(({ event }) => event === 'terminated')) {
      return `The program ended instead, with exit code ${this.events('exited').at(-1)?.exitCode}.`;
    }
    return this.client.failure?.message;
  }

  private change(deadline: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, deadline - Date.now());
      this.waiters.add(wake);
    });
  }

  protected lastEvents(): string {
    const events = this.log.filter(({ event }) => event !== 'module' && event !== 'thread').slice(-8);
    const lines = events.map(({ event, body }) => `  ${event} ${JSON.stringify(body ?? {}).slice(0, 400)}`);
    return ['The last events:', ...lines].join('\n');
  }

  /** Remembers what the adapter has started, and gives what a launched program has: those may outlive it. */
  private noteProcesses(): SeenProcess[] {
    const { pid, exitCode, signalCode } = this.client.adapter;
    if (pid === undefined || exitCode !== null || signalCode !== null) return [];
    const all = descendantsOf(pid);
    const program = this.pid === undefined ? undefined : findProcess(this.pid);
    const ofProgram = new Set(program ? descendantsOf(program.pid).map((child) => child.pid) : []);
    this.started.push(...all.filter((child) => !ofProgram.has(child.pid)));
    return all.filter((child) => ofProgram.has(child.pid));
  }
}
