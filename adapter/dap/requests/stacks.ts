import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { FrameView } from '../../engine/stacks/frame-views';
import type { StackFormat } from '../../engine/stacks/stacks';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export interface FrameFormat extends Dap.StackFrameFormat {
  /** By default, only with `module`. */
  namespaces?: boolean;
  typeArguments?: boolean;
}

export interface TaskFrame extends Dap.StackFrame {
  /** For a chain's innermost call, and for one that awaits more than the call above it. */
  waitsFor?: string;
}

/** A client that names some parts of a parameter gets only those. Otherwise it gets type and name, less what it declines. */
function formatOf(format: FrameFormat | undefined): StackFormat {
  const { parameters, parameterTypes, parameterNames, parameterValues, module, line, hex, includeAll } = format ?? {};
  const byDefault = !parameterTypes && !parameterNames && !parameterValues;
  const parts = { types: parameterTypes ?? byDefault, names: parameterNames ?? byDefault, values: !!parameterValues };
  const namespaces = format?.namespaces ?? module;
  return {
    parameters: parameters === false ? undefined : parts,
    namespaces,
    typeArguments: format?.typeArguments,
    module,
    line,
    hex,
    unfolded: includeAll,
  };
}

export function stacks(connection: Connection): Feature {
  const { engine } = connection;
  const stackFrame = ({ id, name, isLabel, range, file, codeAddress, waitsFor }: FrameView): TaskFrame => {
    const coordinates = new Coordinates(connection.client);
    const frame = { id, name, instructionPointerReference: codeAddress, waitsFor };
    if (range) return { ...frame, ...coordinates.range(range) };
    const source = file && coordinates.source(file);
    return { ...frame, source, line: 0, column: 0, presentationHint: isLabel ? 'label' : 'subtle' };
  };

  return {
    capabilities: { supportsDelayedStackTraceLoading: true },
    requests: {
      threads: async () => ({ threads: await engine.call('threads') }),

      async stackTrace({ threadId, startFrame, levels, format }: Dap.StackTraceArguments) {
        const { frames, total } = await engine.call('stack', {
          threadId,
          start: startFrame ?? 0,
          count: levels || Infinity,
          format: formatOf(format),
        });
        return { stackFrames: frames.map(stackFrame), totalFrames: total };
      },

      async 'sharpstep/tasks'({ format }: { format?: FrameFormat }, { onCancel, progressId }) {
        const { chains, ...rest } = await engine.call('tasks', { progressId, format: formatOf(format) }, onCancel);
        return {
          ...rest,
          chains: chains.map(({ frames, ...chain }) => ({ ...chain, stackFrames: frames.map(stackFrame) })),
        };
      },
    },
  };
}
