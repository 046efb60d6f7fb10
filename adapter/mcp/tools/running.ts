import { report, type Report, reportShape, waitAndReport } from '../report';
import type { Move, Session } from '../session';
import type { Sessions } from '../sessions';
import { type Call, type Tool, tool } from '../tool';
import { sessionId, threadId, timeoutMs } from './parameters';

/** Moving on from a stop that the agent has not been shown would lose it. */
async function missedStop(session: Session, call: Call): Promise<Report | undefined> {
  if (session.state.kind === 'running' || session.seen === session.state) return undefined;
  const answer = await report(session, call);
  if (answer.state !== 'stopped') return answer;
  return { ...answer, more: `It stopped since your last call, and has not been moved. ${answer.more ?? ''}`.trim() };
}

export function runningTools(sessions: Sessions): Tool[] {
  const step = (name: string, move: Move, description: string): Tool =>
    tool({
      name,
      description,
      input: { sessionId, threadId, timeoutMs },
      output: reportShape,
      async run(args, call) {
        const session = sessions.pick(args.sessionId);
        const missed = await missedStop(session, call);
        if (missed) return missed;
        if (move !== 'continue' || session.state.kind !== 'running') await session.move(move, args.threadId);
        return waitAndReport(session, args.timeoutMs, call);
      },
    });

  return [
    step('debug_continue', 'continue', 'Let the program run, and wait up to timeoutMs for its next stop or its end.'),
    step('debug_step_over', 'next', 'Run to the next statement, across an await too. Changed locals are marked.'),
    step('debug_step_into', 'stepIn', 'Step into the call on this line.'),
    step('debug_step_out', 'stepOut', 'Run to the caller, or to whoever awaits this method.'),
    tool({
      name: 'debug_pause',
      description: 'Stop a running program where it is.',
      input: { sessionId, threadId, timeoutMs },
      output: reportShape,
      async run(args, call) {
        const session = sessions.pick(args.sessionId);
        const missed = await missedStop(session, call);
        if (missed) return missed;
        // No thread has the id 0, which leaves the choice to the debugger.
        await session.requireLive().client.request('pause', { threadId: args.threadId ?? 0 });
        return waitAndReport(session, args.timeoutMs, call);
      },
    }),
  ];
}
