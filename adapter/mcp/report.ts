// The answer of every call that lets the program run: all that an agent would otherwise ask for next.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { z } from 'zod';
import { onOneLine, outlineLocals } from '../client/outline';
import { asFailure } from '../errors/failure';
import { forAgent } from '../errors/mcp';
import { cut, firstWithin, moreOf } from './answer';
import type { BreakpointReport } from './breakpoints';
import { type ExceptionReport, readException } from './exception';
import { focusOf, type FrameRow, readStack, shortName, sourceAround, topOf } from './frames';
import type { Session, Stopped } from './session';
import type { TestSummary } from './test-summary';
import { type Call, listOf, objectOf } from './tool';

interface Local {
  name: string;
  value: string;
  changed?: true;
}

export interface SessionRow {
  sessionId: number;
  name: string;
  processId?: number;
  parentSessionId?: number;
  state: string;
}

export const sessionRow = ({ id, plan, processId, state, isStarting, exitCode }: Session): SessionRow => ({
  sessionId: id,
  name: plan.name,
  processId,
  parentSessionId: plan.family?.root.id,
  // The session of a program that has exited stays for its children.
  state: isStarting && !plan.family ? 'building' : exitCode === undefined ? state.kind : 'exited',
});

export const reportShape = {
  sessionId: z.int(),
  state: z.enum(['stopped', 'running', 'exited', 'detached', 'building']),
  reason: z.string(),
  exception: objectOf<ExceptionReport>(),
  location: objectOf<{ file?: string; line?: number; function: string; frameId: number }>(),
  source: z.array(z.string()),
  stack: listOf<FrameRow>(),
  locals: listOf<Local>(),
  exitCode: z.int(),
  output: z.string(),
};

export type Report = Partial<z.output<z.ZodObject<typeof reportShape>>> & {
  description?: string;
  threadId?: number;
  tests?: TestSummary;
  listening?: string[];
  /** In a program with child processes: which one this is of, and the others that are being debugged. */
  process?: string;
  otherSessions?: SessionRow[];
  sharedWith?: string[];
  breakpoints?: BreakpointReport[];
  more?: string;
};

const lengths = { value: 300, locals: 2600, output: 1200, breakpoints: 1500, sessions: 1500 };
const framesShown = 5;

/** The locals of each session's last report, to tell which ones a step has changed. */
const lastLocals = new WeakMap<Session, { method: string; values: Map<string, string> }>();

async function readLocals(session: Session, frame: Dap.StackFrame, isStep: boolean): Promise<Local[]> {
  const outlines = await outlineLocals(session.client, frame.id);
  const values = new Map(outlines.map((outline) => [outline.name, onOneLine(outline)]));
  const last = lastLocals.get(session);
  const before = isStep && last?.method === frame.name ? last.values : undefined;
  lastLocals.set(session, { method: frame.name, values });
  // With many locals each gets less room, so that more of them show.
  const room = Math.max(80, Math.min(lengths.value, lengths.locals / values.size));
  return [...values]
    .filter(([name]) => name !== '$exception')
    .map(([name, value]) => ({
      name,
      value: cut(value, room),
      changed: (before && before.get(name) !== value) || undefined,
    }));
}

export async function stopReport(session: Session, { stop, threadId }: Stopped): Promise<Report> {
  const { client } = session;
  const { reason, description } = stop;
  const stack = await readStack(client, threadId);
  const frame = focusOf(stack);
  const all = frame ? await readLocals(session, frame, reason === 'step') : [];
  const locals = firstWithin(all, lengths.locals);
  const changedLater = all.slice(locals.length).filter(({ changed }) => changed);
  const isPartial = locals.length < all.length || locals.some(({ value }) => value.includes('…'));
  return {
    state: 'stopped',
    reason,
    description: description && forAgent(description),
    threadId,
    exception: reason === 'exception' ? await readException(client, threadId) : undefined,
    location: frame && {
      file: frame.source?.path,
      line: frame.line || undefined,
      function: shortName(frame.name),
      frameId: frame.id,
    },
    source: frame && (await sourceAround(client, frame, session.hidesSecrets)),
    stack: topOf(stack, framesShown),
    locals: [...locals, ...changedLater.slice(0, 5)],
    more: moreOf(
      isPartial && `debug_variables shows all ${all.length} locals, or one in full by its path.`,
      reason === 'pause' && 'debug_tasks shows what async calls and locked threads wait for.',
    ),
  };
}

/** The end of the output that the agent has not seen, which then counts as seen. */
export function newOutput({ output }: Session, call: Call): Pick<Report, 'output' | 'more'> {
  const { unread } = output;
  const { text, offset } = output.unreadEnd(lengths.output);
  if (!call.signal.aborted) output.unread = output.length;
  const more = `${offset - unread} characters of output came before this: debug_output with offset ${unread}.`;
  return { output: text || undefined, more: offset > unread ? more : undefined };
}

/** A child has its own breakpoints, and the program's own are its children's too. */
export const breakpointsOf = ({ plan, family, breakpoints }: Session): BreakpointReport[] =>
  plan.family ? breakpoints.reports : family.breakpoints;

function familyReport(session: Session): Pick<Report, 'process' | 'otherSessions' | 'more'> {
  const others = session.family.live.filter((member) => member !== session).map(sessionRow);
  const stopped = others.filter(({ state }) => state === 'stopped');
  const rows = firstWithin([...new Set([...stopped, ...others])], lengths.sessions);
  return {
    process: session.plan.family && session.plan.name,
    otherSessions: rows.length > 0 ? rows : undefined,
    more: moreOf(
      stopped.length > 0 && 'Each stopped session waits for a debug_continue with its sessionId.',
      rows.length < others.length && `debug_status lists all ${others.length + 1} sessions.`,
    ),
  };
}

async function stateReport(session: Session): Promise<Report> {
  const { state, exitCode, isDetached, stepNote } = session;
  if (session.isStarting && session.isLive && !session.plan.family)
    return { state: 'building', more: 'Still building. Call debug_continue to wait on.' };
  if (state.kind === 'stopped') return stopReport(session, state);
  // If no stop came, the agent needs to know which breakpoints were not reached, and why.
  const missed = firstWithin(
    // Most of a child's are meant for other processes.
    (session.plan.family ? [] : breakpointsOf(session)).filter(
      ({ stops, logMessage, verified }) => !stops && !(logMessage && verified),
    ),
    lengths.breakpoints,
  );
  const common = { breakpoints: missed.length > 0 ? missed : undefined };
  if (state.kind === 'running') {
    return {
      state: 'running',
      description: stepNote,
      ...common,
      more: 'Still running. Call debug_continue to wait on, or debug_pause.',
    };
  }
  return { state: isDetached ? 'detached' : 'exited', exitCode, ...common };
}

/** What the agent is shown here is not shown again, unless it has cancelled the call. */
export async function report(session: Session, call: Call): Promise<Report> {
  const { state, startFailure, stepNote } = session;
  // Whichever process listens, it says so in the program's output.
  const { root } = session.family;
  const { addresses } = root;
  session.startFailure = undefined;
  if (startFailure !== undefined) throw asFailure(startFailure);
  const listening = session.isLive && addresses.length > 0 && (root.awaitsAddress || state.kind === 'running');
  const described = await stateReport(session).catch((error: unknown) => {
    // Another client has moved the program meanwhile.
    if (session.state !== state) return undefined;
    throw error;
  });
  if (!described) return report(session, call);
  const { more, ...details } = described;
  if (!call.signal.aborted) {
    session.seen = state;
    session.family.focus = session;
    root.awaitsAddress &&= !listening;
    if (stepNote) session.stepNote = undefined;
  }
  const written = newOutput(session, call);
  const { more: ofFamily, ...family } = familyReport(session);
  return {
    sessionId: session.id,
    ...family,
    ...details,
    listening: listening ? addresses : undefined,
    tests: session.tests.summary(state.kind === 'ended'),
    output: written.output,
    more: moreOf(more, ofFamily, written.more),
  };
}

/** The report can be of a child or a parent that has stopped. See `Family.waitFor`. */
export async function waitAndReport(session: Session, timeoutMs: number, call: Call, headStartMs = 0): Promise<Report> {
  return report(await session.family.waitFor(session, timeoutMs, call, headStartMs), call);
}
