import { z } from 'zod';
import { moreOf, pageLength } from '../answer';
import { reportShape, waitAndReport } from '../report';
import type { Sessions } from '../sessions';
import { type Tool, tool } from '../tool';
import { sessionId, timeoutMs, whole } from './parameters';

/** The program's output and input. */
export function consoleTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_output',
      description:
        "Read the program's output and logpoints: what is new, or from a character offset (negative: from the end).",
      isReadOnly: true,
      input: { offset: z.int().optional(), sessionId },
      output: { output: z.string(), offset: whole },
      run(args) {
        const log = sessions.pick(args.sessionId).output;
        const { offset: asked = log.unread } = args;
        const { text, offset } = log.from(asked < 0 ? log.length + asked : asked, pageLength);
        const end = offset + text.length;
        log.unread = Math.max(log.unread, end);
        const more = moreOf(
          asked >= 0 && offset > asked && `What came before offset ${offset} is no longer kept.`,
          end < log.length && `${log.length - end} more characters: call again with offset ${end}.`,
          text === '' && log.length > 0 && 'Nothing new. Offset 0 reads from the start.',
        );
        return { output: text, offset, more };
      },
    }),

    tool({
      name: 'debug_input',
      description: "Type a line into the program's standard input; eof then closes it.",
      input: {
        text: z.string().optional(),
        eof: z.boolean().optional(),
        timeoutMs: timeoutMs.unwrap().default(1000),
        sessionId,
      },
      output: reportShape,
      async run({ text, eof, ...args }, call) {
        // Children inherit the program's input.
        const session = sessions.pick(args.sessionId).family.root.requireLive();
        const line = text === undefined && eof ? '' : (text ?? '').replace(/\n?$/, '\n');
        await session.client.request('sharpstep/input', { text: line, end: eof });
        return waitAndReport(session, args.timeoutMs, call);
      },
    }),
  ];
}
