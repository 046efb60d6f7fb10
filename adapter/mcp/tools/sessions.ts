import { z } from 'zod';
import { DapClient } from '../../client/dap-client';
import type { ListedProcess } from '../../client/protocol';
import { cannotRestart } from '../../errors/mcp';
import { cut, firstWithin, moreOf } from '../answer';
import { aheadReport, type BreakpointReport } from '../breakpoints';
import { breakpointsOf, report, type Report, reportShape, sessionRow, waitAndReport } from '../report';
import type { ExceptionFilters, Plan, Session } from '../session';
import type { Sessions } from '../sessions';
import { atMost, timeLeft } from '../slow-calls';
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

const targetOf = ({ configuration: { program, project, test } }: Pick<Plan, 'configuration'>): unknown =>
  !test && (program ?? project);

async function processesFor({ script }: Sessions, nearbyShared: boolean): Promise<ListedProcess[]> {
  const client = new DapClient({ script });
  const asking = client.request('sharpstep/processes', { folders: [process.cwd()], nearbyShared });
  return (await asking.finally(() => client.close())).processes;
}

const processRow = ({ pid, name, commandLine, isShared }: ListedProcess): object => ({
  processId: pid,
  name,
  commandLine: cut(commandLine, 300),
  isShared,
});

const howToJoin = 'A shared program is being debugged already: debug_attach joins that session, and shows its stop.';

/** Starting and ending. */
export function sessionTools(sessions: Sessions): Tool[] {
  /** A build that outlasts the call goes on, and the session is listed meanwhile. */
  async function startAndReport(session: Session, wait: number, call: Call): Promise<Report> {
    const started = session.start(call);
    started.catch(() => undefined);
    await atMost(timeLeft(call, wait), started);
    sessions.list(session);
    const answer = await waitAndReport(session, Math.min(wait, timeLeft(call, wait)), call);
    if (answer.state === 'building') return answer;
    return {
      ...answer,
      sharedWith: session.joined,
      breakpoints: firstWithin(breakpointsOf(session), breakpointsLength),
    };
  }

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
    const isChosen = sessions.nextExceptions !== undefined || firstChance;
    const twin = sessions.live.find((live) => targetOf(plan) && targetOf(live.plan) === targetOf(plan));
    const whole = { ...plan, breakpoints: [...sessions.ahead, ...own], exceptions: isChosen ? exceptions : undefined };
    const answer = await startAndReport(sessions.create(whole, call), args.timeoutMs, call);
    sessions.nextExceptions = undefined;
    const ofTwin = twin && `Session ${twin.id} still runs this program too: debug_restart replaces a program.`;
    return { ...answer, more: moreOf(ofTwin, answer.more) };
  }

  return [
    tool({
      name: 'debug_launch',
      description:
        'Start a .NET program and wait for its first stop. program is a dll or executable; projectPath is a project, ' +
        'its folder or a .cs file, and is built first. It stops by itself at an exception that its code does not catch. ' +
        'untilListening returns as soon as a web app is ready, with its address. ' +
        'autoAttachChildProcesses in launchKeys debugs its child processes too.',
      advice: 'Mend that, and call debug_launch again.',
      input: {
        program: text.optional(),
        projectPath: text.optional(),
        ...parameters.surroundings,
        stopAtEntry: z.boolean().optional(),
        untilListening: z.boolean().optional(),
        ...starting,
        launchKeys,
      },
      output: reportShape,
      run: (args, call) =>
        begin(
          { ...launchPlan(args, { stopAtEntry: args.stopAtEntry }), untilListening: args.untilListening },
          args,
          call,
        ),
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
      name: 'debug_restart',
      description: 'End a launched program or test run, build it anew and start it with the same breakpoints.',
      advice: 'Mend that, and call debug_restart again.',
      input: { sessionId, timeoutMs },
      output: reportShape,
      async run(args, call) {
        const old = sessions.pick(args.sessionId).family.root;
        if (old.plan.request !== 'launch') throw cannotRestart();
        // First, as it may have a port or its own files open.
        await old.end(true);
        const breakpoints = [...old.breakpoints.wanted, ...sessions.ahead];
        const plan = {
          ...old.plan,
          record: undefined,
          breakpoints,
          exceptions: sessions.nextExceptions ?? old.exceptions,
        };
        const answer = await startAndReport(sessions.create(plan, call, old.id), args.timeoutMs, call);
        sessions.nextExceptions = undefined;
        return answer;
      },
    }),

    tool({
      name: 'debug_attach',
      description:
        'Attach to a running .NET process, which runs on. If the user is debugging it, this joins at their stop.',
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
      output: { processes: listOf<object>() },
      async run({ filter = '' }) {
        const all = (await processesFor(sessions, false)).filter(({ commandLine }) =>
          commandLine.toLowerCase().includes(filter.toLowerCase()),
        );
        const processes = firstWithin(all.map(processRow));
        return {
          processes,
          more: moreOf(
            processes.length < all.length && `There are ${all.length}: give a filter.`,
            all.some(({ isShared }) => isShared) && howToJoin,
          ),
        };
      },
    }),

    tool({
      name: 'debug_disconnect',
      description:
        'Stop debugging. A launched program ends and an attached or shared one runs on, unless terminate says otherwise.',
      input: { sessionId, terminate: z.boolean().optional() },
      output: { state: reportShape.state },
      async run(args, call) {
        const session = sessions.pickWhole(args.sessionId);
        await session.end(args.terminate);
        return { ...(await report(session, call)), sharedWith: session.client.leftTo, breakpoints: undefined };
      },
    }),

    tool({
      name: 'debug_status',
      description:
        'List the programs that you or the user are debugging and your breakpoints, and show the current stop again.',
      isReadOnly: true,
      input: { sessionId },
      output: { ...reportShape, sessions: listOf<object>(), breakpoints: listOf<BreakpointReport>() },
      async run(args, call) {
        const isClear = args.sessionId !== undefined || (sessions.all.length > 0 && sessions.families.length < 2);
        const session = isClear ? sessions.pick(args.sessionId) : undefined;
        const breakpoints = session?.isLive ? breakpointsOf(session) : sessions.ahead.map(aheadReport);
        const current = session && (await report(session, call));
        const others = (await processesFor(sessions, true)).filter(({ pid }) => !sessions.processIds.includes(pid));
        return {
          ...current,
          joinable: others.length > 0 ? firstWithin(others.map(processRow), breakpointsLength) : undefined,
          more: moreOf(current?.more, others.length > 0 && howToJoin),
          sessions: sessions.live.map(sessionRow),
          otherSessions: undefined,
          breakpoints,
        };
      },
    }),
  ];
}
