import { z } from 'zod';
import { firstWithin, moreOf } from '../answer';
import { stopReport } from '../report';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { sessionId } from './parameters';

const diagnosticsLength = 3000;

const advice = {
  applied: undefined,
  unchanged: 'No saved edit changes the code.',
  failed: 'The program keeps its old code. Mend the errors, and call debug_apply_changes again.',
  restartNeeded: 'The program keeps its old code. Call debug_restart, or take the edit back.',
};

export const hotReloadTools = (sessions: Sessions): Tool[] => [
  tool({
    name: 'debug_apply_changes',
    description:
      'Hot Reload: put saved edits into a launched project, which keeps its state. A continue or step does so too.',
    advice: 'Call debug_restart to run the edited code.',
    input: { sessionId },
    output: { status: z.enum(['applied', 'unchanged', 'failed', 'restartNeeded']), diagnostics: listOf<object>() },
    async run(args, call) {
      const session = sessions.pick(args.sessionId).requireLive();
      const { status, diagnostics } = await session.withProgress(call, () =>
        session.client.request('sharpstep/applyChanges', {}, call.signal),
      );
      const rows = diagnostics.map(({ severity, code, message, file, line }) => ({
        severity,
        code,
        message,
        file,
        line,
      }));
      const shown = firstWithin(rows, diagnosticsLength);
      const { state } = session;
      // The stopped method may be at another line now, with other locals.
      const stop = status === 'applied' && state.kind === 'stopped' ? await stopReport(session, state) : undefined;
      const more = moreOf(
        advice[status],
        shown.length < rows.length && `${rows.length - shown.length} more diagnostics.`,
      );
      return { status, diagnostics: shown, location: stop?.location, source: stop?.source, locals: stop?.locals, more };
    },
  }),
];
