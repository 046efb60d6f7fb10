import { z } from 'zod';
import { callTree, rangesText, suspectText } from '../../client/call-tree';
import type { Recording, SuspectLines } from '../../client/protocol';
import { cut, firstWithin, moreOf, sizeOf } from '../answer';
import { shortPath } from '../frames';
import type { Session } from '../session';
import type { Sessions } from '../sessions';
import { type Call, type Tool, tool } from '../tool';
import { patiently, type RunReport, runState, runToEnd } from '../whole-run';
import { launchPlan } from './launch-plan';
import { launchKeys, positive, surroundings, text, timeoutMs } from './parameters';

/** An answer is sent twice, the second time with its quotes escaped again. */
const lengths = { all: 8300, suspects: 900, lines: 900, leastCalls: 2500 };

/** Only a crash or `Debugger.Break` stops the program. */
async function passStops(session: Session, timeoutMs: number, call: Call): Promise<void> {
  for await (const [member] of session.family.stops(timeoutMs, call)) await member.move('continue');
}

function suspectsOf(groups: SuspectLines[]): string[] | undefined {
  const shown = firstWithin(
    groups.map((group) => cut(suspectText(group, shortPath), 300)),
    lengths.suspects,
  );
  if (shown.length < groups.length) shown.push(`… and ${groups.length - shown.length} more`);
  return shown.length > 0 ? shown : undefined;
}

function answerOf(recording: Recording, { more, ...report }: RunReport): RunReport & { calls: string[] } {
  const files = recording.files.map(({ path, ranges }) =>
    cut(`${shortPath(path)}: ${rangesText(ranges)}`, lengths.lines),
  );
  const lines = firstWithin(files, lengths.lines);
  const rest = {
    ...report,
    onlyFailing: suspectsOf(recording.onlyFailing),
    mostlyFailing: suspectsOf(recording.mostlyFailing),
    lines,
  };
  const room = Math.max(lengths.leastCalls, lengths.all - sizeOf([rest, recording.leftOut]) - 400);
  // The failures have their messages already.
  const calls = recording.calls.map((call) =>
    call.test && report.tests?.failures ? { ...call, threw: call.threw?.replace(/:.*/s, '') } : call,
  );
  const tree = callTree({ ...recording, calls }, room);
  const notes = moreOf(
    ...recording.leftOut,
    tree.omitted > 0 &&
      `${tree.omitted} of ${recording.callCount} calls are not shown: narrow the run with include or filter.`,
    lines.length < files.length && `Lines ran in ${files.length - lines.length} more files.`,
    more,
  );
  return { ...rest, calls: tree.lines, more: notes };
}

export function recordTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_record',
      description:
        'Run a program, or tests (give filter, "" for all), once, and return the tree of calls in the user\'s code with ' +
        'arguments, results (→), changes (⇒) and exceptions, and the lines that ran. If some tests fail and some pass, ' +
        'it tells the lines that only the failing ran. include narrows it to files, types or methods; ' +
        'maxCalls (500) is how often each method is watched.',
      advice: 'Mend that, and call debug_record again.',
      input: {
        program: text.optional(),
        projectPath: text.optional(),
        filter: z.string().optional(),
        include: z.array(text).optional(),
        maxCalls: positive.optional(),
        ...surroundings,
        timeoutMs,
        launchKeys,
      },
      output: { calls: z.array(z.string()), state: runState },
      run: patiently(sessions, async (args, call) => {
        const { filter, include, maxCalls } = args;
        const plan = launchPlan(args, { test: filter === undefined ? undefined : { filter: filter || undefined } });
        const whole = { ...plan, breakpoints: [], exceptions: { filters: [] }, record: { include, maxCalls } };
        const { session, report } = await runToEnd(sessions, whole, call, (started) =>
          passStops(started, args.timeoutMs, call),
        );
        return answerOf(await session.takeRecording(), report);
      }),
    }),
  ];
}
