import { z } from 'zod';
import { DapClient } from '../../client/dap-client';
import type { ListedProcess } from '../../client/protocol';
import { cut, firstWithin } from '../answer';
import { aheadReport, type BreakpointReport } from '../breakpoints';
import { report, type Report, reportShape, waitAndReport } from '../report';
import type { ExceptionFilters, Plan } from '../session';
import type { Sessions } from '../sessions';
import { type Call, listOf, type Tool, tool } from '../tool';
import { launchPlan } from './launch-plan';
import * as parameters from './parameters';
import { breakpointOf, launchKeys, sessionId, text, timeoutMs } from './parameters';

const starting = {
  breakpoints: z.array(parameters.breakpoint).optional(),
  firstChanceExceptions: z.boolean().optional(),
  timeoutMs,
};

const breakpointsLength = 2000;

/** Starting and ending. */
export function sessionTools(sessions: Sessions): Tool[] {
  async function begin(
    plan: Omit<Plan, 'breakpoints' | 'exceptions'>,
    args: z.output<z.ZodObject<typeof starting>>,
    call: Call,
  ): Promise<Report> {
    const own = (args.breakpoints ?? []).map((asked) => sessions.newBreakpoint(breakpointOf(asked)));
    const { filters, condition }: ExceptionFilters = sessions.nextExceptions ?? { filters: ['user-unhandled'] };
    const firstChance = args.firstChanceExceptions ?? filters.includes('all');
    const exceptions = {
      filters: [...filters.filter((filter) => filter !== 'all'), ...(firstChance ? ['all' as const] : [])],
      condition,
    };
    const session = await sessions.start({ ...plan, breakpoints: [...sessions.ahead, ...own], exceptions }, call);
    sessions.nextExceptions = undefined;
    sessions.list(session);
    const answer = await waitAndReport(session, args.timeoutMs, call);
    return { ...answer, breakpoints: firstWithin(session.breakpoints.reports, breakpointsLength) };
  }

  return [
    tool({
      name: 'debug_launch',
      description:
        'Start a .NET program and wait for its first stop. program is a dll or executable; projectPath is a project, ' +
        'its folder or a .cs file, and is built first. It stops by itself at an exception that its code does not catch.',
      advice: 'Mend that, and call debug_launch again.',
      input: {
        program: text.optional(),
        projectPath: text.optional(),
        ...parameters.surroundings,
        stopAtEntry: z.boolean().optional(),
        ...starting,
        launchKeys,
      },
      output: reportShape,
      run: (args, call) => begin(launchPlan(args, { stopAtEntry: args.stopAtEntry }), args, call),
    }),

    tool({
      name: 'debug_launch_test',
      description:
        'Build and debug xUnit, NUnit, MSTest or TUnit tests. A failing assertion stops at its line. ' +
        'filter is as for dotnet test, e.g. FullyQualifiedName~Total.',
      advice: 'Mend that, and call debug_launch_test again.',
      input: {
        projectPath: text,
        filter: z.string().optional(),
        env: parameters.surroundings.env,
        ...starting,
        launchKeys,
      },
      output: reportShape,
      run: (args, call) => begin(launchPlan(args, { test: { filter: args.filter || undefined } }), args, call),
    }),

    tool({
      name: 'debug_attach',
      description: 'Attach to a running .NET process. It runs on.',
      advice: 'Call debug_processes to see what can be attached to.',
      input: { processId: parameters.positive, timeoutMs: timeoutMs.unwrap().default(0), launchKeys },
      output: reportShape,
      run({ processId, launchKeys: others, timeoutMs: wait }, call) {
        const plan = {
          name: `process ${processId}`,
          sourceFolders: [process.cwd()],
          configuration: { ...others, processId },
        };
        return begin({ request: 'attach', ...plan }, { timeoutMs: wait }, call);
      },
    }),

    tool({
      name: 'debug_processes',
      description: 'List the .NET processes that can be attached to, newest first. filter is part of a command line.',
      isReadOnly: true,
      input: { filter: z.string().optional() },
      output: { processes: listOf<Omit<ListedProcess, 'pid'> & { processId: number }>() },
      async run({ filter = '' }) {
        const client = new DapClient({ script: sessions.script });
        const listed = await client
          .request('sharpstep/processes', { folders: [process.cwd()] })
          .finally(() => client.close());
        const all = listed.processes
          .filter(({ commandLine }) => commandLine.toLowerCase().includes(filter.toLowerCase()))
          .map(({ pid, name, commandLine }) => ({ processId: pid, name, commandLine: cut(commandLine, 300) }));
        const processes = firstWithin(all);
        return {
          processes,
          more: processes.length < all.length ? `There are ${all.length}: give a filter.` : undefined,
        };
      },
    }),

    tool({
      name: 'debug_disconnect',
      description:
        'Stop debugging. A launched program ends and an attached one runs on, unless terminate says otherwise.',
      input: { sessionId, terminate: z.boolean().optional() },
      output: { state: reportShape.state },
      async run(args, call) {
        const session = sessions.pick(args.sessionId);
        await session.end(args.terminate);
        return { ...(await report(session, call)), breakpoints: undefined };
      },
    }),

    tool({
      name: 'debug_status',
      description: 'List the programs being debugged and the breakpoints, and show the current stop again.',
      isReadOnly: true,
      input: { sessionId },
      output: { ...reportShape, sessions: listOf<object>(), breakpoints: listOf<BreakpointReport>() },
      async run(args, call) {
        const isClear = args.sessionId !== undefined || (sessions.all.length > 0 && sessions.live.length < 2);
        const session = isClear ? sessions.pick(args.sessionId) : undefined;
        const breakpoints = session?.isLive ? session.breakpoints.reports : sessions.ahead.map(aheadReport);
        return {
          ...(session && (await report(session, call))),
          sessions: sessions.live.map(({ id, plan, processId, state }) => ({
            sessionId: id,
            name: plan.name,
            processId,
            state: state.kind,
          })),
          breakpoints,
        };
      },
    }),
  ];
}
