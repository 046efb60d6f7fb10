import type { DebugProtocol } from '@vscode/debugprotocol';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export function stepping(connection: Connection): Feature {
  const { engine } = connection;
  return {
    capabilities: { supportsStepInTargetsRequest: true, supportsGotoTargetsRequest: true },
    requests: {
      async continue() {
        await engine.call('continue');
        return { allThreadsContinued: true };
      },
      pause: ({ threadId }: DebugProtocol.PauseArguments) => engine.call('pause', { threadId }),
      next: ({ threadId }: DebugProtocol.NextArguments) => engine.call('step', { kind: 'over', threadId }),
      stepIn: ({ threadId, targetId }: DebugProtocol.StepInArguments) =>
        engine.call('step', { kind: 'in', threadId, targetId }),
      stepOut: ({ threadId }: DebugProtocol.StepOutArguments) => engine.call('step', { kind: 'out', threadId }),

      stepInTargets: async ({ frameId }: DebugProtocol.StepInTargetsArguments) => ({
        targets: await engine.call('stepInTargets', { frameId }),
      }),

      async gotoTargets({ source, line, column }: DebugProtocol.GotoTargetsArguments) {
        const coordinates = new Coordinates(connection.client);
        const targets = await engine.call('jumpTargets', {
          ...coordinates.file(source),
          line: coordinates.line(line),
          column: coordinates.column(column),
        });
        return {
          targets: targets.map(({ id, range }) => ({ id, label: `Line ${range.line}`, ...coordinates.span(range) })),
        };
      },
      goto: ({ threadId, targetId }: DebugProtocol.GotoArguments) => engine.call('jump', { threadId, targetId }),
    },
  };
}
