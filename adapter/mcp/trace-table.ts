import path from 'node:path';
import { onOneLine, type Outline, outlineValues } from '../client/outline';
import { fullNames } from '../client/protocol';
import { forAgent } from '../errors/mcp';
import { cut, pageLength, sizeOf } from './answer';
import { type Report, stopReport } from './report';
import type { Session, Stopped } from './session';
import type { Call } from './tool';

export interface TraceRow {
  at: string;
  /** The child process, if it is one. */
  process?: string;
  values: Record<string, string>;
}

/** Without expressions, a point captures the locals. */
type Captures = Map<number, string[] | undefined>;

const longestValue = 200;
/** The rest of the answer is for the output, and for a crash. */
const tableLength = pageLength - 1000;

const valueOrError = (value: Outline): string =>
  value.value.startsWith('<error: ') ? forAgent(value.value) : onOneLine(value);

/** Runs a program, and takes a row at each hit until the table is full. */
export class TraceTable {
  readonly rows: TraceRow[] = [];
  isFull = false;
  /** The last exception that left the user's code: a crash, a failed assertion or a failed request. */
  uncaught: Pick<Report, 'exception' | 'location' | 'locals'> | undefined;
  private used = 0;

  constructor(
    /** By the id of the breakpoint. */
    private readonly captures: Captures,
    private readonly context: 'hover' | 'watch',
  ) {}

  /** Until the program ends, the time is up or the call is cancelled. */
  async fill(session: Session, timeoutMs: number, call: Call): Promise<void> {
    for await (const [member, stopped] of session.family.stops(timeoutMs, call))
      await this.takeAndContinue(member, stopped);
  }

  private async takeAndContinue(session: Session, stopped: Stopped): Promise<void> {
    const { stop, threadId } = stopped;
    if (stop.reason === 'exception') {
      const { exception, location, locals } = await stopReport(session, stopped);
      this.uncaught = { exception, location, locals };
    }
    for (const id of session.breakpoints.idsHitIn(stop)) {
      const [frame] = (await session.client.request('stackTrace', { threadId, levels: 1, format: fullNames }))
        .stackFrames;
      if (!frame) continue;
      const outlines = await outlineValues(session.client, frame.id, this.captures.get(id), this.context);
      const values = outlines.map((outline) => [outline.name, cut(valueOrError(outline), longestValue)] as const);
      // A condition that cannot be evaluated stops as well, and must not be reported as true.
      if (stop.description) values.unshift(['<error>', forAgent(stop.description)]);
      await this.add(session, {
        at: `${path.basename(frame.source?.path ?? '')}:${frame.line}`,
        process: session.plan.family && session.plan.name,
        values: Object.fromEntries(values),
      });
    }
    await session.move('continue');
  }

  private async add(session: Session, row: TraceRow): Promise<void> {
    this.isFull = (this.used += sizeOf(row)) > tableLength && this.rows.length > 0;
    if (!this.isFull) return void this.rows.push(row);
    const points = [...this.captures.keys()];
    await Promise.allSettled(session.family.live.map(({ breakpoints }) => breakpoints.remove(points)));
  }
}
