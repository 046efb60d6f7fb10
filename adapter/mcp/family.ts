import { EventEmitter, once } from 'node:events';
import type { BreakpointReport, WantedBreakpoint } from './breakpoints';
import { OutputLog } from './output-log';
import type { Session, Stopped } from './session';
import type { Call } from './tool';

const hasUnseenStop = ({ state, seen }: Session): boolean => state.kind === 'stopped' && seen !== state;

/** What lies in code holds in every process. What watches an object does not. */
export const isForEveryProcess = ({ data }: WantedBreakpoint): boolean => !data || !!data.canPersist;

/** The session of a program and those of its child processes, which share their output, their breakpoints and each wait. */
export class Family {
  readonly members: Session[];
  readonly output: OutputLog;
  /** The one that the agent was last told of. */
  focus: Session;
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(readonly root: Session) {
    this.members = [root];
    this.focus = root;
    this.output = new OutputLog(root.hidesSecrets);
  }

  get live(): Session[] {
    return this.members.filter(({ isLive }) => isLive);
  }

  /** A breakpoint has bound if it has in any of them. If it has not, one that has loaded its code knows best why. */
  get breakpoints(): BreakpointReport[] {
    const all = this.members.flatMap(({ breakpoints }) => breakpoints.reports);
    return this.root.breakpoints.reports.map((own) => {
      const same = all.filter(({ id }) => id === own.id);
      const stops = same.reduce((sum, report) => sum + (report.stops ?? 0), 0);
      const failed = this.members.find(({ breakpoints }) => breakpoints.hasFailed(own.id))?.breakpoints.reports;
      const telling = same.find(({ verified }) => verified) ?? failed?.find(({ id }) => id === own.id);
      return { ...(telling ?? own), stops: stops || undefined };
    });
  }

  noteChange(): void {
    this.changes.emit('change');
  }

  /**
   * Waits for news of `session`, or for another member's stop, and gives whom to report. For `headStartMs`, only the former
   * counts: a step should end where it began.
   */
  async waitFor(session: Session, timeoutMs: number, call: Call, headStartMs = 0): Promise<Session> {
    const own = (): Session | undefined => (session.hasNews ? session : undefined);
    const any = (): Session | undefined => own() ?? this.members.find(hasUnseenStop);
    const first = Math.min(headStartMs, timeoutMs);
    return (await this.until(own, first, call)) ?? (await this.until(any, timeoutMs - first, call)) ?? session;
  }

  /** Each stop, until the program ends, the time is up or the call is cancelled. The caller must resume from each. */
  async *stops(timeoutMs: number, call: Call): AsyncGenerator<[Session, Stopped]> {
    const next = (): Session | undefined => this.members.find(({ state }) => state.kind === 'stopped');
    const deadline = Date.now() + timeoutMs;
    while (this.root.isLive && !call.signal.aborted && Date.now() < deadline) {
      const member = await this.until(() => (this.root.isLive ? next() : this.root), deadline - Date.now(), call);
      if (member?.state.kind === 'stopped') yield [member, member.state];
    }
  }

  private async until<T>(find: () => T | undefined, timeoutMs: number, { signal }: Call): Promise<T | undefined> {
    if (timeoutMs <= 0) return find();
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), timeoutMs);
    const either = AbortSignal.any([signal, patience.signal]);
    while (!find() && !either.aborted) await once(this.changes, 'change', { signal: either }).catch(() => undefined);
    clearTimeout(timer);
    return find();
  }
}
