import { z } from 'zod';
import { firstWithin, nextPage } from '../answer';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { sessionId, text, whole } from './parameters';

const typesInPage = 25;

export function heapTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_heap',
      description:
        'Types by memory, and growth since the last call. With type or expression: the paths from roots that hold it.',
      isReadOnly: true,
      advice: 'Call debug_heap with filter for the names of types.',
      input: {
        filter: z.string().optional(),
        type: text.optional(),
        expression: text.optional(),
        start: whole.default(0),
        sessionId,
      },
      output: { types: listOf<object>(), paths: listOf<object>() },
      async run({ filter, type, expression, start, sessionId: id }, call) {
        const session = sessions.pick(id);
        const { client } = session;
        session.requireStop();
        if (type === undefined && expression === undefined) {
          const { types: all, ...whole } = await session.withProgress(call, () =>
            client.request('sharpstep/heap', { filter }, call.signal),
          );
          const rows = all
            .slice(start, start + typesInPage)
            .map(({ name, count, bytes, countChange, bytesChange }) => ({
              name,
              count,
              bytes,
              ...(countChange || bytesChange ? { countChange, bytesChange } : {}),
            }));
          const types = firstWithin(rows);
          return { ...whole, types, more: nextPage('types', start + types.length, all.length) };
        }
        const { paths, ...counts } = await session.withProgress(call, () =>
          client.request('sharpstep/roots', { type, expression }, call.signal),
        );
        const rows = paths.map(({ text: path, count }) => ({ path, count }));
        return { ...counts, paths: firstWithin(rows) };
      },
    }),
  ];
}
