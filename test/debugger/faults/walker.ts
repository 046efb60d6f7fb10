// A user who does anything at any moment, short of changing the program. A refusal is a fine answer. A finding is a
// request that gets none, an error of the debugger's own, or a program that cannot be paused.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Requests } from '../../../adapter/client/protocol';
import { Refusal } from '../../../adapter/errors/client';
import { within } from '../../../adapter/launch/deferred';
import { eventually, type Program } from '../../support';
import { patienceMs } from '../../support/processes';

/** Mulberry32. The choices follow from the seed; what the program's threads do meanwhile does not. */
export class Dice {
  constructor(private state: number) {}

  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length || 1)];
  }
}

const trouble = /error of its own|has not answered|debugging support has failed/;
const triggers: Partial<Dap.SourceBreakpoint>[] = [
  {},
  {},
  {},
  { hitCondition: '%3' },
  { condition: 'round % 2 == 0' },
  { condition: 'order.Count > 6' },
  { condition: 'order.ToString().Length > 70' },
  { logMessage: 'at $FUNCTION with {order}' },
];
const suffixes = ['', '', ' == null', '.GetType().Name', '.ToString()', '.Count', '[0]', ' + 1', ', nq'];

export class Walker {
  requests = 0;
  /** The ids of this stop come last. Those before them are stale. */
  private readonly threads = [1];
  private readonly frames = [1];
  private readonly references = [1];
  private readonly names = ['round'];
  private readonly trail: string[] = [];
  private stops = 0;
  private stopsBeforeMove = 0;
  private hasEnded = false;
  private threadId = 0;

  private readonly actions: [weight: number, action: () => Promise<unknown>][] = [
    [3, () => this.move('continue')],
    [6, () => this.move('next')],
    [6, () => this.move('stepIn')],
    [2, () => this.move('stepOut')],
    [1, () => this.ask('pause', { threadId: this.recent(this.threads) })],
    [2, () => this.changeBreakpoints()],
    [1, () => this.changeOtherBreakpoints()],
    [2, () => this.listThreads()],
    [6, () => this.look()],
    [6, () => this.expand(this.recent(this.references))],
    [5, () => this.evaluate()],
    [1, () => this.ask('exceptionInfo', { threadId: this.threadId })],
    [1, () => this.ask('stepInTargets', { frameId: this.recent(this.frames) })],
    [1, () => this.ask('sharpstep/tasks', {})],
  ];

  constructor(
    private readonly program: Program,
    private readonly dice: Dice,
  ) {
    const hear = ({ event, body }: Program['log'][number]): void => {
      if (event === 'terminated') this.hasEnded = true;
      if (event !== 'stopped') return;
      this.stops++;
      this.threads.push((this.threadId = Number(body.threadId)));
    };
    program.log.forEach(hear);
    program.client.onEvent(hear);
  }

  /** Takes so many turns, and then lets the program run to its end. */
  async walk(turns: number): Promise<void> {
    const choices = this.actions.flatMap(([weight, action]) => Array<typeof action>(weight).fill(action));
    try {
      for (let turn = 0; turn < turns && !this.hasEnded; turn++) {
        const atOnce = this.dice.below(5) === 0 ? 2 + this.dice.below(5) : 1;
        await Promise.all(Array.from({ length: atOnce }, () => this.dice.pick(choices)()));
        if (this.dice.below(8) > 0) await this.comeToRest();
      }
      await this.finish();
      assert.doesNotMatch(JSON.stringify(this.program.events('stopped')) + this.program.output.console, trouble);
      assert.equal(this.program.client.stderr, '');
    } catch (error) {
      const details = [(error as Error).message, 'The last requests:', ...this.trail.slice(-15)];
      throw new Error([...details, this.program.client.stderr].join('\n'), { cause: error });
    }
  }

  private get isAtRest(): boolean {
    return this.hasEnded || this.stops > this.stopsBeforeMove;
  }

  private async comeToRest(): Promise<void> {
    if (await eventually(() => this.isAtRest, this.dice.below(150))) return;
    // Of moves that were sent together, it is not known here which stop is whose.
    await this.ask('pause', { threadId: 0 });
    const isStopped = async () => this.hasEnded || (await this.ask('stackTrace', { threadId: this.threadId }));
    assert.ok(await eventually(async () => Boolean(await isStopped())), 'The program did not pause.');
    this.stopsBeforeMove = this.stops - 1;
  }

  private async finish(): Promise<void> {
    for (const path of this.program.fixture.sources) await this.ask('setBreakpoints', { source: { path } });
    await this.ask('setFunctionBreakpoints', { breakpoints: [] });
    await this.ask('setExceptionBreakpoints', { filters: [] });
    while (!this.hasEnded) {
      const before = this.stops;
      await this.ask('continue', { threadId: this.threadId });
      assert.ok(await eventually(() => this.hasEnded || this.stops > before), 'The program did not end.');
    }
  }

  private async ask<Name extends keyof Requests>(
    command: Name,
    args: Requests[Name]['arguments'],
    signal?: AbortSignal,
  ): Promise<Requests[Name]['body'] | undefined> {
    this.requests++;
    const entry = this.trail.push(`  ${command} ${JSON.stringify(args)}`) - 1;
    const answer = this.program.client.request(command, args, signal);
    try {
      const body = await within(patienceMs / 1000, answer, () => new Error(`No answer to ${command}.`));
      assert.doesNotMatch(JSON.stringify(body ?? {}), trouble);
      return body;
    } catch (error) {
      if (!(error instanceof Refusal) || trouble.test(error.message)) throw error;
      this.trail[entry] += `: ${error.message}`;
      return undefined;
    }
  }

  private recent<T>(seen: T[]): T {
    return this.dice.pick(this.dice.below(10) === 0 ? seen : seen.slice(-6));
  }

  private async move(command: 'continue' | 'next' | 'stepIn' | 'stepOut'): Promise<void> {
    const threadId = this.dice.below(10) === 0 ? this.recent(this.threads) : this.threadId;
    this.stopsBeforeMove = this.stops;
    await this.ask(command, { threadId, ...(this.dice.below(20) === 0 && { granularity: 'instruction' }) });
  }

  private async changeBreakpoints(): Promise<void> {
    const path = this.dice.pick(this.program.fixture.sources);
    const lines = fs.readFileSync(path, 'utf8').split('\n').length;
    const breakpoints = Array.from({ length: this.dice.below(7) }, () => ({
      line: 1 + this.dice.below(lines),
      ...this.dice.pick(triggers),
    }));
    await this.ask('setBreakpoints', { source: { path }, breakpoints });
  }

  private async changeOtherBreakpoints(): Promise<void> {
    const filters = this.dice.pick([[], ['all'], ['user-unhandled'], ['all', 'user-unhandled']]);
    const names = this.dice.pick([[], ['Book'], ['Ledger.Digits', 'Pause'], ['Add']]);
    await this.ask('setExceptionBreakpoints', { filters });
    await this.ask('setFunctionBreakpoints', { breakpoints: names.map((name) => ({ name })) });
  }

  private async listThreads(): Promise<void> {
    this.threads.push(...((await this.ask('threads', {}))?.threads.map(({ id }) => id) ?? []));
  }

  private async look(): Promise<void> {
    const threadId = this.dice.below(4) === 0 ? this.recent(this.threads) : this.threadId;
    const stack = await this.ask('stackTrace', { threadId, levels: this.dice.pick([0, 1, 20]) });
    this.frames.push(...(stack?.stackFrames.map(({ id }) => id).reverse() ?? []));
    const scopes = await this.ask('scopes', { frameId: this.recent(this.frames) });
    for (const { variablesReference } of scopes?.scopes ?? []) await this.expand(variablesReference);
  }

  private async expand(variablesReference: number): Promise<void> {
    for (const variable of (await this.ask('variables', { variablesReference }))?.variables ?? []) {
      // To open a lazy value is to ask for a getter that may change the program.
      if (variable.presentationHint?.lazy) continue;
      if (variable.variablesReference > 0) this.references.push(variable.variablesReference);
      if (variable.evaluateName) this.names.push(variable.evaluateName);
    }
  }

  private async evaluate(): Promise<void> {
    const cancellation = new AbortController();
    const expression = this.recent(this.names) + this.dice.pick(suffixes);
    const frameId = this.dice.below(3) === 0 ? undefined : this.recent(this.frames);
    const context = this.dice.pick(['watch', 'hover', 'clipboard']);
    const answer = this.ask('evaluate', { expression, frameId, context }, cancellation.signal);
    if (this.dice.below(10) === 0) void delay(this.dice.below(5)).then(() => cancellation.abort());
    const result = await answer;
    if (result?.variablesReference && !result.presentationHint?.lazy) this.references.push(result.variablesReference);
  }
}
