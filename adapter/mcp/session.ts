import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { EventEmitter, once } from 'node:events';
import { DapClient } from '../client/dap-client';
import type { Configuration, DapEvent, Events, TestResult } from '../client/protocol';
import { initialize } from '../client/start-up';
import { badExceptionFilter, sessionEnded, stillRunning } from '../errors/mcp';
import { Breakpoints, type WantedBreakpoint } from './breakpoints';
import { OutputLog } from './output-log';
import type { Call } from './tool';

export interface ExceptionFilters {
  filters: ('all' | 'user-unhandled')[];
  condition?: string;
}

export interface Plan {
  request: 'launch' | 'attach';
  configuration: Configuration;
  /** For the agent to tell it from others. */
  name: string;
  sourceFolders: string[];
  breakpoints: WantedBreakpoint[];
  exceptions: ExceptionFilters;
}

export type Stopped = { kind: 'stopped'; stop: Events['stopped']; threadId: number };
type State = { kind: 'running' } | Stopped | { kind: 'ended' };
export type Move = 'continue' | 'next' | 'stepIn' | 'stepOut';

/** One debugged program: its `sharpstep dap` process, and the state that it has reported. */
export class Session {
  readonly client: DapClient;
  readonly breakpoints: Breakpoints;
  readonly output = new OutputLog();
  readonly modules = new Map<number | string, Dap.Module>();
  readonly testResults: TestResult[] = [];
  state: State = { kind: 'running' };
  processId: number | undefined;
  exitCode: number | undefined;
  isDetached = false;
  /**
   * The last state that the agent was shown. A stop that came between its calls is not recorded here until it is
   * reported.
   */
  seen: State | undefined;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private isBuilding = false;
  private closing: Promise<unknown> | undefined;

  constructor(
    readonly id: number,
    script: string,
    readonly plan: Plan,
  ) {
    this.client = new DapClient({ script });
    this.breakpoints = new Breakpoints(this.client, plan.sourceFolders);
    this.client.onEvent((event) => this.note(event));
    void this.client.closed.then(() => {
      if (!this.closing) this.output.add(`${this.client.failure?.message}\n`);
      this.enter({ kind: 'ended' });
    });
  }

  get isLive(): boolean {
    return this.state.kind !== 'ended';
  }

  /** Cancelling ends the program, or the build if that is still running. */
  async start(call: Call): Promise<void> {
    const { request, configuration, breakpoints, exceptions } = this.plan;
    const cancel = (): void => void this.end();
    call.signal.addEventListener('abort', cancel);
    try {
      const adapter = await initialize(this.client, { clientID: 'sharpstep-mcp', supportsProgressReporting: true });
      // Before the launch, so that a file that is named wrongly costs no build.
      await this.breakpoints.add(breakpoints);
      await this.setExceptionFilters(exceptions);
      await this.withProgress(call, () => adapter.start(request, configuration, () => Promise.resolve()));
    } catch (error) {
      await this.end();
      throw error;
    } finally {
      call.signal.removeEventListener('abort', cancel);
    }
  }

  async setExceptionFilters({ filters, condition }: ExceptionFilters): Promise<void> {
    const filterOptions = filters.map((filterId) => ({ filterId, condition }));
    const answer = await this.client.request('setExceptionBreakpoints', { filters: [], filterOptions });
    const problem = answer?.breakpoints?.find(({ verified }) => !verified)?.message;
    if (problem !== undefined) throw badExceptionFilter(problem);
  }

  requireLive(): this {
    if (!this.isLive) throw sessionEnded(this.exitCode);
    return this;
  }

  /** The agent is about to look at the stop, and so knows of it. */
  requireStop(): Stopped {
    const { state } = this.requireLive();
    if (state.kind !== 'stopped') throw stillRunning();
    this.seen = state;
    return state;
  }

  async move(move: Move, threadId?: number): Promise<void> {
    const stopped = this.requireStop();
    const running: State = { kind: 'running' };
    this.state = running;
    try {
      await this.client.request(move, { threadId: threadId ?? stopped.threadId });
    } catch (error) {
      if (this.state === running) this.enter(stopped);
      throw error;
    }
  }

  /** Until the program stops or ends, the time is up or the call is cancelled. */
  async waitWhileRunning(timeoutMs: number, { signal }: Call): Promise<void> {
    if (this.state.kind !== 'running') return;
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), timeoutMs);
    await once(this.changes, 'change', { signal: AbortSignal.any([signal, patience.signal]) }).catch(() => undefined);
    clearTimeout(timer);
  }

  async withProgress<T>(call: Call, work: () => Promise<T>): Promise<T> {
    const stopListening = this.client.onEvent(({ event, body }) => {
      if (event === 'progressStart') call.progress(body.title);
      if (event === 'progressUpdate') call.progress(body.message ?? `${body.percentage}%`);
    });
    return work().finally(stopListening);
  }

  /** Unless told otherwise, ends a program that was launched and leaves one that was attached to. */
  async end(terminateDebuggee = this.plan.request === 'launch'): Promise<void> {
    if (this.isLive && !this.closing) this.isDetached = !terminateDebuggee;
    await (this.closing ??= this.client.close({ terminateDebuggee }));
  }

  private note({ event, body }: DapEvent): void {
    switch (event) {
      case 'output':
        // A build that fails has its errors in the launch's refusal; one that succeeds has nothing to say.
        if (!this.isBuilding) this.output.add(body.output);
        return;
      case 'progressStart':
      case 'progressEnd':
        if (body.progressId === 'build') this.isBuilding = event === 'progressStart';
        return;
      case 'module':
        if (body.reason === 'removed') this.modules.delete(body.module.id);
        else this.modules.set(body.module.id, body.module);
        return;
      case 'sharpstep/testResult':
        return void this.testResults.push(body);
      case 'process':
        return void (this.processId = body.systemProcessId);
      case 'exited':
        // The exit code of a program that was killed on request means nothing.
        if (!this.closing) this.exitCode = body.exitCode;
        return;
      case 'stopped':
        return this.enter({ kind: 'stopped', stop: body, threadId: body.threadId ?? 0 });
      case 'terminated':
        this.enter({ kind: 'ended' });
        return void this.end();
      default:
    }
  }

  private enter(state: State): void {
    if (!this.isLive) return;
    this.state = state;
    this.changes.emit('change');
  }
}
