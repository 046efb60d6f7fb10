import { z } from 'zod';
import { findSource } from '../../client/find-source';
import { notWatchable, unknownBreakpoint } from '../../errors/mcp';
import { aheadReport, isSamePlace, type WantedBreakpoint } from '../breakpoints';
import { defaultFrameId } from '../frames';
import { breakpointsOf } from '../report';
import type { Session } from '../session';
import type { Sessions } from '../sessions';
import { type Tool, tool } from '../tool';
import { breakpoint, breakpointOf, place, positive, sessionId, whereOf, whole } from './parameters';

/** By default in the frame that the stop is shown in. */
async function dataOf({ client, state }: Session, name: string, asked?: number): Promise<WantedBreakpoint['data']> {
  const frameId = asked ?? (state.kind === 'stopped' ? await defaultFrameId(client, state.threadId) : undefined);
  const { dataId, canPersist, description } = await client.request('dataBreakpointInfo', { name, frameId });
  if (dataId === null) throw notWatchable(description);
  return { dataId, canPersist };
}

export function breakpointTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_set_breakpoint',
      description:
        'Set a breakpoint by sourceFile (a path or unique name) and line, or by functionName (Type.Method). ' +
        'With expression (order.Total, or Order.Total for a static or every instance) it stops where that field changes; see $old, $new. ' +
        'condition is C#; hitCondition is 5, >5 or %5; logMessage, with {expression}, logs instead of stopping. ' +
        'Neither runs code in the program without allowSideEffects. One that is set before a launch holds for all later launches.',
      advice: 'Call debug_set_breakpoint again.',
      input: { ...breakpoint.shape, frameId: whole.optional(), sessionId },
      output: { id: positive, verified: z.boolean(), message: z.string() },
      async run(args) {
        const session = sessions.pickLive(args.sessionId);
        const wanted = sessions.newBreakpoint(breakpointOf(args));
        if (session && args.expression !== undefined) {
          // An expression is meant for the process that is being looked at.
          const current = sessions.pick(args.sessionId);
          wanted.data = await dataOf(current, args.expression, args.frameId);
          if (!wanted.data?.canPersist) {
            await current.breakpoints.add([wanted]);
            return { ...current.breakpoints.reports.find(({ id }) => id === wanted.id) };
          }
        }
        if (session) {
          await Promise.all([
            session.breakpoints.add([wanted]),
            session.forChildren(({ breakpoints }) => breakpoints.add([wanted])),
          ]);
          return { ...breakpointsOf(session).find(({ id }) => id === wanted.id) };
        }
        // Only a full path can be checked before it is known which project is meant.
        if ('line' in wanted.where) findSource(wanted.where.sourceFile, []);
        sessions.setAhead(wanted);
        return aheadReport(wanted);
      },
    }),

    tool({
      name: 'debug_remove_breakpoint',
      description: 'Remove a breakpoint by its id or its place, or all of them.',
      input: { id: positive.optional(), ...place, all: z.boolean().optional(), sessionId },
      output: { removed: z.array(positive) },
      async run(args) {
        const live =
          (args.id !== undefined || args.all) && args.sessionId === undefined
            ? sessions.live
            : (sessions.pickLive(args.sessionId)?.withChildren ?? []);
        const where = args.id === undefined && !args.all ? whereOf(args) : undefined;
        const isMeant = (one: WantedBreakpoint): boolean =>
          where ? isSamePlace(one.where, where) : (args.all ?? false) || one.id === args.id;
        const removed = new Set(sessions.ahead.filter(isMeant).map(({ id }) => id));
        for (const { breakpoints, isLive } of live.length > 0
          ? live
          : sessions.all.slice(-1).map(({ family }) => family.root)) {
          const ids = where ? breakpoints.idsAt(where) : breakpoints.wanted.filter(isMeant).map(({ id }) => id);
          for (const id of ids) removed.add(id);
          if (isLive) await breakpoints.remove(ids);
          else breakpoints.forget(ids);
        }
        if (removed.size === 0 && !args.all) throw unknownBreakpoint(where ? 'at that place' : String(args.id));
        sessions.ahead = sessions.ahead.filter(({ id }) => !removed.has(id));
        return { removed: [...removed] };
      },
    }),

    tool({
      name: 'debug_set_exception_breakpoints',
      description:
        'Choose where exceptions stop: all (every throw), user-unhandled (the default), or [] for a crash only. ' +
        'condition lists types, with ! to ignore one. Before a launch, it holds for the next only.',
      input: { filters: z.array(z.enum(['all', 'user-unhandled'])), condition: z.string().optional(), sessionId },
      output: { filters: z.array(z.string()) },
      async run({ filters, condition, sessionId: id }) {
        const session = sessions.pickLive(id);
        if (session) await session.setExceptionFilters({ filters, condition });
        else sessions.nextExceptions = { filters, condition };
        await session?.forChildren((child) => child.setExceptionFilters({ filters, condition }));
        return { filters, condition };
      },
    }),
  ];
}
