import { z } from 'zod';
import { reportShape, waitAndReport } from '../report';
import type { Sessions } from '../sessions';
import { type Tool, tool } from '../tool';
import { text } from './parameters';

/** The stop follows the opening at once, unless the adapter hangs. */
const patienceMs = 30_000;

export const dumpTools = (sessions: Sessions): Tool[] => [
  tool({
    name: 'debug_open_dump',
    description: 'Open a dump at its crash, to look at like a stop. searchPaths are folders with its dlls and PDBs.',
    advice: 'Mend that, and call debug_open_dump again.',
    input: { dumpPath: text, searchPaths: z.array(text).optional() },
    output: { state: reportShape.state },
    async run({ dumpPath, searchPaths }, call) {
      const configuration = { dumpPath, symbolOptions: { searchPaths } };
      const plan = { name: dumpPath, configuration, sourceFolders: [process.cwd()], breakpoints: [] };
      const session = await sessions.start({ ...plan, request: 'attach' }, call);
      sessions.list(session);
      return waitAndReport(session, patienceMs, call);
    },
  }),
];
