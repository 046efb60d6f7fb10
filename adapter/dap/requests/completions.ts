import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

/** Names for the console. */
export function completions(connection: Connection): Feature {
  return {
    capabilities: { supportsCompletionsRequest: true, completionTriggerCharacters: ['.'] },
    requests: {
      async completions(args: Dap.CompletionsArguments): Promise<Dap.CompletionsResponse['body']> {
        const coordinates = new Coordinates(connection.client);
        const lines = args.text
          .split('\n')
          .slice(0, args.line === undefined ? 1 : Math.max(1, coordinates.line(args.line)));
        const column = coordinates.column(args.column) ?? Infinity;
        const text = [...lines.slice(0, -1), lines.at(-1)?.slice(0, Math.max(0, column - 1))].join('\n');
        const { replaced, names } = await connection.engine.call('completions', { text, frameId: args.frameId });
        const kept = text.slice(0, text.length - replaced);
        // Clients count `start` from 0, whatever they say of columns. nvim-dap counts bytes, and without it finds the word.
        const start = Buffer.byteLength(kept) === kept.length ? kept.length : undefined;
        return {
          targets: names.map(({ label, kind, detail }) => ({ label, type: kind, detail, start, length: replaced })),
        };
      },
    },
  };
}
