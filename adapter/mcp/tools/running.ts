import { moreOf } from '../answer';
import { report, type Report, reportShape, waitAndReport } from '../report';
import type { Move, Session } from '../session';
import type { Sessions } from '../sessions';
import { type Call, type Tool, tool } from '../tool';
import { sessionId, threadId, timeoutMs } from './parameters';

type Action = (session: Session, threadId?: number) => Promise<void>;

/** How long a step or a pause has to end, before a stop in another process is reported in its place. */
const headStartMs = 3000;

/** Moving on from a stop that the agent has not been shown would lose it. */
async function missedStop(session: Session, call: Call): Promise<Report | undefined> {
  if (session.state.kind === 'running' || session.seen === session.state) return undefined;
  const answer = await report(session, call);
  if (answer.state !== 'stopped') return answer;
  return { ...answer, more: moreOf('It stopped since your last call, and has not been moved.', answer.more) };
}

async function resume(session: Session, threadId?: number): Promise<void> {
  if (session.state.kind !== 'running') await session.move('continue', threadId);
}

async function pause(session: Session, threadId?: number): Promise<void> {
  // No thread has the id 0, which leaves the choice to the debugger.
  await session.requireLive().client.request('pause', { threadId: threadId ?? 0 });
}

const step =
  (move: Move): Action =>
  (session, threadId) =>
    session.move(move, threadId);

export function runningTools(sessions: Sessions): Tool[] {
  const moving = (name: string, act: Action, description: string): Tool =>
    tool({
      name,
      description,
      input: { sessionId, threadId, timeoutMs },
      output: reportShape,
      async run(args, call) {
        const session = sessions.pick(args.sessionId);
        const missed = await missedStop(session, call);
        if (missed) return missed;
        await act(session, args.threadId);
        return waitAndReport(session, args.timeoutMs, call, act === resume ? 0 : headStartMs);
      },
    });

  return [
    moving('debug_continue', resume, 'Let the program run, and wait up to timeoutMs for its next stop or its end.'),
    moving(
      'debug_step_over',
      step('next'),
      'Run to the next statement, across an await too. Changed locals are marked.',
    ),
    moving('debug_step_into', step('stepIn'), 'Step into the call on this line.'),
    moving('debug_step_out', step('stepOut'), 'Run to the caller, or to whoever awaits this method.'),
    moving('debug_pause', pause, 'Stop a running program where it is.'),
  ];
}
