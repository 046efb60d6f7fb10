import type { DebugProtocol } from '@vscode/debugprotocol';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export function stacks(connection: Connection): Feature {
  const { engine } = connection;
  return {
    capabilities: { supportsDelayedStackTraceLoading: true },
    requests: {
      threads: async () => ({ threads: await engine.call('threads') }),
      async stackTrace({ threadId, startFrame, levels }: DebugProtocol.StackTraceArguments) {
        const coordinates = new Coordinates(connection.client);
        const { frames, total } = await engine.call('stack', {
          threadId,
          start: startFrame ?? 0,
          count: levels || Infinity,
        });
        const stackFrames = frames.map(({ id, name, range }): DebugProtocol.StackFrame => {
          return {
            id,
            name,
            ...(range ? coordinates.range(range) : { line: 0, column: 0, presentationHint: 'subtle' }),
          };
        });
        return { stackFrames, totalFrames: total };
      },
    },
  };
}
