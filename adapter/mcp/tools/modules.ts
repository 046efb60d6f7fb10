import { z } from 'zod';
import { firstWithin, nextPage } from '../answer';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { sessionId, whole } from './parameters';

const mostInDetail = 3;

export function moduleTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'modules_list',
      description:
        "List loaded modules, the user's first, each with its symbol status and why. A narrow filter adds the places tried.",
      isReadOnly: true,
      input: { filter: z.string().optional(), start: whole.default(0), sessionId },
      output: { modules: listOf<object>(), total: whole },
      async run({ filter = '', start, sessionId: id }) {
        const session = sessions.pick(id);
        const all = [...session.modules.values()]
          .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
          .sort((one, other) => Number(other.isUserCode ?? false) - Number(one.isUserCode ?? false));
        const inDetail = filter !== '' && all.length <= mostInDetail;
        const rows = all
          .slice(start)
          .map(async ({ id: moduleId, name, path, version, isUserCode, isOptimized, symbolStatus }) => {
            const tried =
              inDetail && session.isLive ? await session.client.request('sharpstep/symbols', { moduleId }) : undefined;
            const details = (inDetail || isUserCode) && { path, version, isUserCode, isOptimized };
            return { name, symbolStatus, ...details, places: tried?.modules[0]?.places };
          });
        const modules = firstWithin(await Promise.all(rows));
        return { modules, total: all.length, more: nextPage('modules', start + modules.length, all.length) };
      },
    }),
  ];
}
