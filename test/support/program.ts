import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import type { AdapterOptions } from '../../adapter/client/dap-client';
import type { Events, Requests } from '../../adapter/client/protocol';
import type { Fixture } from './fixtures';
import { markerAt } from './markers';
import { Session } from './session';

/** A marker's name, alone or with what else a breakpoint may have. */
export type BreakpointSpec = string | ({ marker: string } & Omit<Dap.SourceBreakpoint, 'line'>);

interface Stop {
  event: Events['stopped'];
  topFrame: Dap.StackFrame | undefined;
}

/** A fixture under the debugger, driven as a user would drive it. */
export class Program extends Session {
  capabilities: Dap.Capabilities = {};
  private stop: Stop | undefined;
  private stopsTaken = 0;
  private filesWithBreakpoints: string[] = [];
  private breakpointsAsSet: Dap.Breakpoint[] = [];

  constructor(
    readonly fixture: Fixture,
    options?: Partial<AdapterOptions>,
  ) {
    super(options);
  }

  /** The body of the last `stopped` event that was waited for. */
  get stopped(): Events['stopped'] {
    return this.lastStop.event;
  }

  get threadId(): number {
    return this.stopped.threadId ?? assert.fail('The stop names no thread.');
  }

  get topFrame(): Dap.StackFrame {
    return this.lastStop.topFrame ?? assert.fail('The stopped thread has no frame.');
  }

  get line(): number {
    return this.topFrame.line;
  }

  /** The marker of the place where the program is stopped. */
  get marker(): string | undefined {
    return this.markerOf(this.topFrame);
  }

  /** The breakpoints last set, as they stand after the events since. */
  get breakpoints(): Dap.Breakpoint[] {
    const changes = this.events('breakpoint').map(({ breakpoint }) => breakpoint);
    return this.breakpointsAsSet.map((asSet) => changes.findLast(({ id }) => id === asSet.id) ?? asSet);
  }

  markerOf({ source, line, column }: Dap.StackFrame): string | undefined {
    return markerAt(this.fixture.markers, { path: source?.path ?? source?.name ?? '', line, column })?.name;
  }

  /** Replaces all line breakpoints, and gives the adapter's answers in the order asked. */
  async setBreakpoints(specs: BreakpointSpec | BreakpointSpec[]): Promise<Dap.Breakpoint[]> {
    const wanted = [specs].flat().map((spec) => {
      const { marker, ...options } = typeof spec === 'string' ? { marker: spec } : spec;
      const { path, line, column } = this.fixture.marker(marker);
      return { path, breakpoint: { line, column, ...options } };
    });
    const files = wanted.map(({ path }) => path);
    const answers: Dap.Breakpoint[] = [];
    for (const path of new Set([...this.filesWithBreakpoints, ...files])) {
      const inFile = wanted.filter((one) => one.path === path);
      const breakpoints = inFile.map(({ breakpoint }) => breakpoint);
      const response = await this.client.request('setBreakpoints', { source: { path }, breakpoints });
      inFile.forEach((one, index) => (answers[wanted.indexOf(one)] = response.breakpoints[index]));
    }
    this.filesWithBreakpoints = files;
    this.breakpointsAsSet = answers;
    return answers;
  }

  stepOver(): Promise<Events['stopped']> {
    return this.move('next');
  }

  stepIn(): Promise<Events['stopped']> {
    return this.move('stepIn');
  }

  stepOut(): Promise<Events['stopped']> {
    return this.move('stepOut');
  }

  continue(): Promise<Events['stopped']> {
    return this.move('continue');
  }

  /** Continues past other stops until it is at the marker, which it may be already. */
  async continueTo(marker: string): Promise<void> {
    while (this.marker !== marker) await this.continue();
  }

  async pause(threadId?: number): Promise<Events['stopped']> {
    threadId ??= (await this.client.request('threads', {})).threads[0]?.id ?? 0;
    await this.client.request('pause', { threadId });
    return this.nextStop();
  }

  /** Continues, and does not wait for a stop. */
  async resume(): Promise<void> {
    const { threadId } = this;
    this.stop = undefined;
    await this.client.request('continue', { threadId });
  }

  /** The next stop that nothing has waited for yet. */
  async nextStop(): Promise<Events['stopped']> {
    await this.waitUntil('a stop', () => this.hasNewStop);
    const event = this.events('stopped')[this.stopsTaken++];
    const [topFrame] = event.threadId === undefined ? [] : await this.stack({ threadId: event.threadId, levels: 1 });
    this.stop = { event, topFrame };
    return event;
  }

  /** Waits for a stop or the end, and tells whether it was a stop. */
  async nextStopOrEnd(): Promise<boolean> {
    await this.waitUntil('a stop or the end', () => this.hasNewStop || this.events('terminated').length > 0);
    if (!this.hasNewStop) return false;
    await this.nextStop();
    return true;
  }

  /** Continues if stopped, and gives the exit code. */
  async runToEnd(): Promise<number> {
    if (this.stop && this.events('exited').length === 0) await this.resume();
    if (await this.nextStopOrEnd()) {
      const place = `${this.topFrame.name}, line ${this.line}`;
      assert.fail(`The program should have ended, but stopped in ${place}.\n${this.lastEvents()}`);
    }
    return (await this.waitForEvent('exited')).exitCode;
  }

  async stack(options: Partial<Requests['stackTrace']['arguments']> = {}): Promise<Dap.StackFrame[]> {
    const threadId = options.threadId ?? this.threadId;
    return (await this.client.request('stackTrace', { ...options, threadId })).stackFrames;
  }

  async frame(index = 0): Promise<Dap.StackFrame> {
    if (index === 0) return this.topFrame;
    const [frame] = await this.stack({ startFrame: index, levels: 1 });
    return frame ?? assert.fail(`The stack has no frame ${index}.`);
  }

  /** The text of each variable of a frame, by name. */
  async locals(frameIndex = 0): Promise<Record<string, string>> {
    return valuesByName(await this.localVariables(frameIndex));
  }

  async localVariables(frameIndex = 0): Promise<Dap.Variable[]> {
    const { scopes } = await this.client.request('scopes', { frameId: (await this.frame(frameIndex)).id });
    return scopes.length === 0 ? [] : this.expand(scopes[0]);
  }

  /** The variable that a user reaches by opening these names in turn, starting from the top frame's locals. */
  async variable(...names: [string, ...string[]]): Promise<Dap.Variable> {
    const siblings = await this.childVariables(...names.slice(0, -1));
    return (
      siblings.find(({ name }) => name === names.at(-1)) ??
      assert.fail(`There is no ${names.join(' > ')}, only: ${siblings.map(({ name }) => name).join(', ')}`)
    );
  }

  /** The text of each child of a variable, by name. */
  async children(...names: string[]): Promise<Record<string, string>> {
    return valuesByName(await this.childVariables(...names));
  }

  async childVariables(...[first, ...rest]: string[]): Promise<Dap.Variable[]> {
    return first === undefined ? this.localVariables() : this.expand(await this.variable(first, ...rest));
  }

  async expand(
    { variablesReference }: { variablesReference: number },
    page: Partial<Requests['variables']['arguments']> = {},
  ): Promise<Dap.Variable[]> {
    if (variablesReference === 0) return [];
    return (await this.client.request('variables', { ...page, variablesReference })).variables;
  }

  async evaluate(
    expression: string,
    { frameIndex = 0, context = 'watch' } = {},
  ): Promise<Dap.EvaluateResponse['body']> {
    return this.client.request('evaluate', { expression, context, frameId: (await this.frame(frameIndex)).id });
  }

  /** The text that a watch shows. */
  override async valueOf(expression: string, frameIndex = 0): Promise<string> {
    return (await this.evaluate(expression, { frameIndex })).result;
  }

  private get hasNewStop(): boolean {
    return this.events('stopped').length > this.stopsTaken;
  }

  private get lastStop(): Stop {
    return this.stop ?? assert.fail(`The program is not stopped.\n${this.lastEvents()}`);
  }

  private async move(command: 'next' | 'stepIn' | 'stepOut' | 'continue'): Promise<Events['stopped']> {
    await this.client.request(command, { threadId: this.threadId });
    this.stop = undefined;
    return this.nextStop();
  }
}

function valuesByName(variables: Dap.Variable[]): Record<string, string> {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}
