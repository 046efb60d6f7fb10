import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { DapClient } from '../client/dap-client';
import type {
  Configuration,
  DapEvent,
  Events,
  Recording,
  RecordingOptions,
  ReverseRequestHandlers,
} from '../client/protocol';
import { initialize } from '../client/start-up';
import { hintForAgent } from '../errors/children';
import { badExceptionFilter, sessionEnded, stillBuilding, stillRunning } from '../errors/mcp';
import { Breakpoints, type WantedBreakpoint } from './breakpoints';
import { Family } from './family';
import type { OutputLog } from './output-log';
import { TestResults } from './test-summary';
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
  /** Without these, the debugger's own apply: user-unhandled exceptions stop, or what the other clients have chosen. */
  exceptions?: ExceptionFilters;
  /** Whether the first wait ends when the program listens for requests. */
  untilListening?: boolean;
  record?: RecordingOptions;
  /** Of a child process: that of the program which it descends from. */
  family?: Family;
}

/** What xUnit says at every run. */
const runnerChatter =
  /^\[xUnit\.net [\d:.]+\] +(xUnit\.net VSTest|\* Note: Long|Discover(ing|ed):|Starting:|Finished:).*\r?\n/gm;

export type Stopped = { kind: 'stopped'; stop: Events['stopped']; threadId: number };
type State = { kind: 'running' } | Stopped | { kind: 'ended' };
export type Move = 'continue' | 'next' | 'stepIn' | 'stepOut';

/** One debugged program: its `sharpstep dap` process, and the state that it has reported. */
export class Session {
  readonly client: DapClient;
  readonly family: Family;
  readonly breakpoints: Breakpoints;
  readonly output: OutputLog;
  readonly modules = new Map<number | string, Dap.Module>();
  readonly tests = new TestResults();
  readonly addresses: string[] = [];
  exceptions: ExceptionFilters | undefined;
  /** Those that were debugging the program when the agent joined them. */
  joined: string[] | undefined;
  /** Until the program has been built and started. */
  isStarting = true;
  /** Why it could not be, if the agent has yet to be told. */
  startFailure: unknown;
  /** Why the step that is under way may never end, if the agent has yet to be told. */
  stepNote: string | undefined;
  awaitsAddress: boolean;
  state: State = { kind: 'running' };
  processId: number | undefined;
  exitCode: number | undefined;
  isDetached = false;
  /**
   * The last state that the agent was shown. A stop that came between its calls is not recorded here until it is
   * reported.
   */
  seen: State | undefined;
  private isBuilding = false;
  /** It is fetched just before the adapter ends. */
  private recording: Promise<Recording> | undefined;
  private ownMove: State | undefined;
  private echoesTestOutput = false;
  private closing: Promise<unknown> | undefined;

  constructor(
    readonly id: number,
    script: string,
    readonly plan: Plan,
    readonly hidesSecrets: boolean,
    startDebugging: ReverseRequestHandlers['startDebugging'],
  ) {
    this.family = plan.family ?? new Family(this);
    plan.family?.members.push(this);
    this.output = this.family.output;
    this.awaitsAddress = plan.untilListening ?? false;
    this.client = new DapClient({ script, reverseRequests: { startDebugging } });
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

  /** It has stopped or ended, or there is word of a step or an address. */
  get hasNews(): boolean {
    const { awaitsAddress, addresses } = this.family.root;
    return this.state.kind !== 'running' || this.stepNote !== undefined || (awaitsAddress && addresses.length > 0);
  }

  /** Those that a setting of this one is meant for. A child's is its own. */
  get withChildren(): Session[] {
    return this.plan.family ? [this] : [this, ...this.family.live.filter((member) => member !== this)];
  }

  /** Cancelling ends the program, or the build if that is still running. */
  async start(call: Call): Promise<void> {
    const { request, configuration, breakpoints, exceptions } = this.plan;
    const cancel = (): void => void this.end();
    call.signal.addEventListener('abort', cancel);
    try {
      const adapter = await initialize(this.client, {
        clientID: 'sharpstep-mcp',
        clientName: call.clientName ? `An agent (${call.clientName})` : 'An agent',
        supportsProgressReporting: true,
        supportsStartDebuggingRequest: true,
        avoidsSideEffects: true,
        hidesSecrets: this.hidesSecrets,
      });
      // Before the launch, so that a file that is named wrongly costs no build.
      await this.breakpoints.add(breakpoints);
      if (exceptions) await this.setExceptionFilters(exceptions);
      if (this.plan.record) await this.client.request('sharpstep/record', this.plan.record);
      this.joined = await this.withProgress(call, () => adapter.start(request, configuration, () => Promise.resolve()));
      this.isStarting = false;
    } catch (error) {
      // One that was ended on request has not failed.
      if (!this.closing || call.signal.aborted) this.startFailure = error;
      this.isStarting = false;
      await this.end();
      throw error;
    } finally {
      call.signal.removeEventListener('abort', cancel);
    }
  }

  /** A child can end at any moment, which fails nothing. */
  async forChildren(action: (child: Session) => Promise<void>): Promise<void> {
    await Promise.allSettled(this.withChildren.slice(1).map(action));
  }

  async setExceptionFilters({ filters, condition }: ExceptionFilters): Promise<void> {
    const filterOptions = filters.map((filterId) => ({ filterId, condition }));
    const answer = await this.client.request('setExceptionBreakpoints', { filters: [], filterOptions });
    const problem = answer?.breakpoints?.find(({ verified }) => !verified)?.message;
    if (problem !== undefined) throw badExceptionFilter(problem);
    this.exceptions = { filters, condition };
  }

  requireLive(): this {
    if (!this.isLive) throw sessionEnded(this.exitCode);
    return this;
  }

  /** The agent is about to look at the stop, and so knows of it. */
  requireStop(): Stopped {
    const { state } = this.requireLive();
    if (state.kind !== 'stopped') throw this.isStarting ? stillBuilding() : stillRunning();
    this.seen = state;
    return state;
  }

  async move(move: Move, threadId?: number): Promise<void> {
    const stopped = this.requireStop();
    const running: State = { kind: 'running' };
    this.state = this.ownMove = running;
    this.stepNote = undefined;
    try {
      await this.client.request(move, { threadId: threadId ?? stopped.threadId });
    } catch (error) {
      if (this.state === running) this.enter(stopped);
      throw error;
    }
  }

  async withProgress<T>(call: Call, work: () => Promise<T>): Promise<T> {
    const stopListening = this.client.onEvent(({ event, body }) => {
      if (event === 'progressStart') call.progress(body.title);
      if (event === 'progressUpdate') call.progress(body.message ?? `${body.percentage}%`);
    });
    return work().finally(stopListening);
  }

  /** Unless told otherwise, ends a program that was launched, and leaves one that was attached to or has other clients. */
  async end(terminateDebuggee?: boolean): Promise<void> {
    const isFirst = this.isLive && !this.closing;
    if (isFirst) this.isDetached = !(terminateDebuggee ?? this.plan.request === 'launch');
    if (this.plan.record && !this.isStarting && !this.closing)
      this.recording = this.client.request('sharpstep/recording', {});
    const close = (): Promise<unknown> => this.client.close({ terminateDebuggee });
    const children = isFirst ? this.forChildren((child) => child.end(terminateDebuggee)) : undefined;
    await (this.closing ??= this.recording ? this.recording.then(close, close) : close());
    await children;
    if (isFirst && this.client.leftTo) this.isDetached = true;
  }

  /** Ends the program, if it has not ended. */
  async takeRecording(): Promise<Recording> {
    await this.end();
    const { recording } = this;
    this.recording = undefined;
    return recording ?? Promise.reject(sessionEnded(this.exitCode));
  }

  private note(dapEvent: DapEvent): void {
    const { event, body } = dapEvent;
    this.tests.note(dapEvent);
    switch (event) {
      case 'output':
        // A build that fails has its errors in the launch's refusal; one that succeeds has nothing to say.
        if (!this.isBuilding && !(body.data as { isTestResult?: true } | undefined)?.isTestResult)
          this.output.add(hintForAgent(body.output.replace(runnerChatter, '')));
        return;
      case 'progressStart':
      case 'progressEnd':
        if (body.progressId === 'build') this.isBuilding = event === 'progressStart';
        return;
      case 'module':
        if (body.reason === 'removed') this.modules.delete(body.module.id);
        else this.modules.set(body.module.id, body.module);
        return;
      case 'sharpstep/testPlan':
        return void (this.echoesTestOutput = body.echoesOutput);
      case 'sharpstep/testResult':
        if (body.output?.trim() && !this.echoesTestOutput) this.output.add(`${body.name}: ${body.output.trimEnd()}\n`);
        return;
      case 'sharpstep/listening':
        this.addresses.push(body.url);
        return void (this.awaitsAddress && this.family.noteChange());
      case 'sharpstep/stepLeft':
        // Another client's step is none of the agent's concern.
        if (this.state !== this.ownMove) return;
        this.stepNote = body.description;
        return void this.family.noteChange();
      case 'continued':
        return void (this.state.kind === 'stopped' && (this.state = { kind: 'running' }));
      case 'process':
        return void (this.processId = body.systemProcessId);
      case 'exited':
        // The exit code of a program that was killed on request means nothing.
        if (!this.closing) this.exitCode = body.exitCode;
        return;
      case 'stopped':
        if (body.reason === 'exception' && body.description !== 'Exception thrown')
          this.tests.noteUncaught(body.text ?? '');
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
    this.stepNote = undefined;
    this.family.noteChange();
  }
}
