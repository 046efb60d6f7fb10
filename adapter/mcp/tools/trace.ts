import { z } from 'zod';
import { moreOf } from '../answer';
import { newOutput, testSummary } from '../report';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { type TraceRow, TraceTable } from '../trace-table';
import { launchPlan } from './launch-plan';
import { breakpointOf, counting, launchKeys, positive, surroundings, text, timeoutMs } from './parameters';

const point = z.strictObject({ sourceFile: text, line: positive, expressions: z.array(text).optional(), ...counting });

export function traceTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_trace',
      description:
        'Run a program, or tests (give filter, "" for all), to the end without stopping, and return a row of values ' +
        'for each time a point is reached: its expressions, or else the locals, before the line runs.',
      advice: 'Mend that, and call debug_trace again.',
      input: {
        program: text.optional(),
        projectPath: text.optional(),
        filter: z.string().optional(),
        points: z.array(point).min(1),
        ...surroundings,
        allowSideEffects: z.boolean().optional(),
        timeoutMs,
        launchKeys,
      },
      output: { rows: listOf<TraceRow>(), state: z.enum(['exited', 'timedOut']) },
      async run(args, call) {
        const { filter, allowSideEffects } = args;
        const points = args.points.map((asked) => ({ ...sessions.newBreakpoint(breakpointOf(asked)), asked }));
        const plan = launchPlan(args, { test: filter === undefined ? undefined : { filter: filter || undefined } });
        const exceptions = { filters: ['user-unhandled' as const] };
        const session = await sessions.start({ ...plan, breakpoints: points, exceptions }, call);
        const captures = new Map(points.map(({ id, asked }) => [id, asked.expressions]));
        const table = new TraceTable(session, captures, allowSideEffects ? 'watch' : 'hover');
        let hasEnded: boolean;
        try {
          // Nobody can type during this call, and a program that reads its input would wait for good.
          await session.client.request('sharpstep/input', { text: '', end: true }).catch(() => undefined);
          await table.fill(args.timeoutMs, call);
        } finally {
          hasEnded = !session.isLive;
          await session.end();
          session.seen = session.state;
          sessions.list(session);
        }

        const { uncaught } = table;
        const missed = session.breakpoints.reports.filter(({ stops }) => !stops);
        const written = newOutput(session, call);
        const more = moreOf(
          table.isFull &&
            'The table is full, and later hits were passed. Call again with a condition or a hitCondition such as >100.',
          !hasEnded && 'The program was still running when the time was up, and has been ended.',
          written.more,
        );
        return {
          sessionId: session.id,
          state: hasEnded ? ('exited' as const) : ('timedOut' as const),
          exitCode: session.exitCode,
          rows: table.rows,
          notReached: missed.length > 0 ? missed : undefined,
          uncaught,
          tests: testSummary(session.testResults),
          output: written.output,
          more,
        };
      },
    }),
  ];
}
