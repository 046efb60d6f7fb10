import { z } from 'zod';
import { moreOf } from '../answer';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { type TraceRow, TraceTable } from '../trace-table';
import { patiently, runState, runToEnd } from '../whole-run';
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
      output: { rows: listOf<TraceRow>(), state: runState },
      run: patiently(sessions, async (args, call) => {
        const { filter, allowSideEffects } = args;
        const points = args.points.map((asked) => ({
          ...sessions.newBreakpoint(breakpointOf({ ...asked, allowSideEffects })),
          asked,
        }));
        const plan = launchPlan(args, { test: filter === undefined ? undefined : { filter: filter || undefined } });
        const captures = new Map(points.map(({ id, asked }) => [id, asked.expressions]));
        const table = new TraceTable(captures, allowSideEffects ? 'watch' : 'hover');
        const { session, report } = await runToEnd(sessions, { ...plan, breakpoints: points }, call, (started) =>
          table.fill(started, args.timeoutMs, call),
        );
        const missed = session.family.breakpoints.filter(({ stops }) => !stops);
        const { uncaught } = table;
        const start = uncaught?.exception?.message?.slice(0, 200) ?? '';
        const isAmongFailures = start !== '' && report.tests?.failures?.some(({ message }) => message?.includes(start));
        return {
          ...report,
          rows: table.rows,
          notReached: missed.length > 0 ? missed : undefined,
          uncaught: isAmongFailures
            ? { ...uncaught, exception: { ...uncaught?.exception, message: undefined } }
            : uncaught,
          more: moreOf(
            table.isFull &&
              'The table is full, and later hits were passed. Call again with a condition or a hitCondition such as >100.',
            report.more,
          ),
        };
      }),
    }),
  ];
}
