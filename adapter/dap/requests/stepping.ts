import type { DebugProtocol } from '@vscode/debugprotocol';
import type { StepKind } from '../../engine/stepping/moves';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export function stepping(connection: Connection): Feature {
  const { engine } = connection;
  const step =
    (kind: StepKind) =>
    ({ threadId, targetId, granularity }: DebugProtocol.StepInArguments): Promise<void> =>
      engine.call('step', {
        kind,
        threadId,
        targetId: kind === 'in' ? targetId : undefined,
        unit: granularity === 'instruction' ? 'instruction' : 'statement',
      });
  return {
    capabilities: {
      supportsStepInTargetsRequest: true,
      supportsGotoTargetsRequest: true,
      supportsSteppingGranularity: true,
    },
    requests: {
      async continue() {
        await engine.call('continue', {});
        return { allThreadsContinued: true };
      },
      pause: ({ threadId }: DebugProtocol.PauseArguments) => engine.call('pause', { threadId }),
      next: step('over'),
      stepIn: step('in'),
      stepOut: step('out'),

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
