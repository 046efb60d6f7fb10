// What the tools share that run a program to its end within one call.
import { z } from 'zod';
import { moreOf } from './answer';
import { newOutput } from './report';
import type { Plan, Session } from './session';
import type { Sessions } from './sessions';
import { SlowCalls } from './slow-calls';
import type { TestSummary } from './test-summary';
import type { Call } from './tool';

export const runState = z.enum(['exited', 'timedOut', 'building', 'running']);

export interface RunReport {
  sessionId?: number;
  state: z.output<typeof runState>;
  exitCode?: number;
  tests?: TestSummary;
  output?: string;
  more?: string;
}

/** Makes the `run` of such a tool, which answers before its client gives up on it. */
export function patiently<Args extends { timeoutMs: number }>(
  sessions: Sessions,
  run: (args: Args, call: Call) => Promise<RunReport>,
): (args: Args, call: Call) => Promise<RunReport> {
  const calls = new SlowCalls();
  return async (args, call) => {
    const answer = await calls.run(args, call, (own) => run(args, own));
    const state = sessions.isAnyStarting ? 'building' : 'running';
    return (
      (answer as RunReport | undefined) ?? { state, more: `Still ${state}. Make the very same call again to wait on.` }
    );
  };
}

/** `follow` returns when the program has ended or had its time. Nobody can join it, as its stops are passed at once. */
export async function runToEnd(
  sessions: Sessions,
  plan: Plan,
  call: Call,
  follow: (session: Session) => Promise<void>,
): Promise<{ session: Session; report: RunReport }> {
  const session = await sessions.start({ ...plan, configuration: { ...plan.configuration, share: false } }, call);
  let hasEnded: boolean;
  try {
    // Nobody can type during this call, and a program that reads its input would wait for good.
    await session.client.request('sharpstep/input', { text: '', end: true }).catch(() => undefined);
    await follow(session);
  } finally {
    hasEnded = !session.isLive;
    await session.end();
    session.seen = session.state;
    await Promise.all(session.family.members.map((member) => member.end()));
    sessions.list(session);
  }
  const { output, more } = newOutput(session, call);
  const report: RunReport = {
    sessionId: session.id,
    state: hasEnded ? 'exited' : 'timedOut',
    exitCode: session.exitCode,
    tests: session.tests.summary(true),
    output,
    more: moreOf(!hasEnded && 'The program was still running when the time was up, and has been ended.', more),
  };
  return { session, report };
}
