import path from 'node:path';
import { onOneLine, outlineValues } from '../client/outline';
import { fullNames } from '../client/protocol';
import { cut, pageLength, sizeOf } from './answer';
import { type Report, stopReport } from './report';
import type { Session, Stopped } from './session';
import type { Call } from './tool';

export interface TraceRow {
  at: string;
  values: Record<string, string>;
}

/** Without expressions, a point captures the locals. */
type Captures = Map<number, string[] | undefined>;

const longestValue = 200;
/** The rest of the answer is for the output, and for a crash. */
const tableLength = pageLength - 1000;

/** Runs a program, and takes a row at each hit until the table is full. */
export class TraceTable {
  readonly rows: TraceRow[] = [];
  isFull = false;
  /** The last exception that left the user's code: a crash, a failed assertion or a failed request. */
  uncaught: Pick<Report, 'exception' | 'location' | 'locals'> | undefined;
  private used = 0;

  constructor(
    private readonly session: Session,
    /** By the id of the breakpoint. */
    private readonly captures: Captures,
    private readonly context: 'hover' | 'watch',
  ) {}

  /** Until the program ends, the time is up or the call is cancelled. */
  async fill(timeoutMs: number, call: Call): Promise<void> {
    const { session } = this;
    const deadline = Date.now() + timeoutMs;
    while (session.isLive && !call.signal.aborted && Date.now() < deadline) {
      const { state } = session;
      if (state.kind === 'stopped') await this.takeAndContinue(state);
      else await session.waitWhileRunning(deadline - Date.now(), call);
    }
  }

  private async takeAndContinue(stopped: Stopped): Promise<void> {
    const { session } = this;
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
      const values = outlines.map((outline) => [outline.name, cut(onOneLine(outline), longestValue)] as const);
      // A condition that cannot be evaluated stops as well, and must not be reported as true.
      if (stop.description) values.unshift(['<error>', stop.description]);
      await this.add({
        at: `${path.basename(frame.source?.path ?? '')}:${frame.line}`,
        values: Object.fromEntries(values),
      });
    }
    await session.move('continue');
  }

  private async add(row: TraceRow): Promise<void> {
    this.isFull = (this.used += sizeOf(row)) > tableLength && this.rows.length > 0;
    if (this.isFull) await this.session.breakpoints.remove([...this.captures.keys()]);
    else this.rows.push(row);
  }
}
