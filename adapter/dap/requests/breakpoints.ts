import type { DebugProtocol } from '@vscode/debugprotocol';
import type { TriggerOptions } from '../../engine/breakpoints/trigger';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export function breakpoints(connection: Connection): Feature {
  const { engine, clientId, breakpointIds } = connection;
  const triggerOf = ({ condition, hitCondition, logMessage, allowSideEffects }: TriggerOptions): TriggerOptions => ({
    condition,
    hitCondition,
    logMessage,
    allowSideEffects: allowSideEffects ?? !connection.client.avoidsSideEffects,
  });
  return {
    capabilities: {
      supportsConditionalBreakpoints: true,
      supportsHitConditionalBreakpoints: true,
      supportsLogPoints: true,
      supportsFunctionBreakpoints: true,
      supportsInstructionBreakpoints: true,
      supportsDataBreakpoints: true,
      supportsBreakpointLocationsRequest: true,
    },
    requests: {
      async setBreakpoints(args: DebugProtocol.SetBreakpointsArguments) {
        const coordinates = new Coordinates(connection.client);
        const asked: DebugProtocol.SourceBreakpoint[] = args.breakpoints ?? args.lines?.map((line) => ({ line })) ?? [];
        const statuses = await engine.call('setLineBreakpoints', {
          clientId,
          ...coordinates.file(args.source),
          breakpoints: asked.map((breakpoint) => ({
            line: coordinates.line(breakpoint.line),
            column: coordinates.column(breakpoint.column),
            ...triggerOf(breakpoint),
          })),
        });
        // Some clients place a breakpoint by the line of the answer, bound or not.
        return {
          breakpoints: statuses.map((status, index) => ({
            line: asked[index]?.line,
            ...coordinates.breakpoint(breakpointIds.claim(status)),
          })),
        };
      },

      async setFunctionBreakpoints(args: { breakpoints?: Partial<DebugProtocol.FunctionBreakpoint>[] }) {
        const coordinates = new Coordinates(connection.client);
        const statuses = await engine.call('setFunctionBreakpoints', {
          clientId,
          breakpoints: (args.breakpoints ?? []).map((breakpoint) => ({
            name: breakpoint.name ?? '',
            ...triggerOf(breakpoint),
          })),
        });
        return { breakpoints: statuses.map((status) => coordinates.breakpoint(breakpointIds.claim(status))) };
      },

      async setInstructionBreakpoints(args: { breakpoints?: Partial<DebugProtocol.InstructionBreakpoint>[] }) {
        const coordinates = new Coordinates(connection.client);
        const statuses = await engine.call('setInstructionBreakpoints', {
          clientId,
          breakpoints: (args.breakpoints ?? []).map((breakpoint) => ({
            address: breakpoint.instructionReference ?? '',
            offset: breakpoint.offset ?? 0,
            ...triggerOf(breakpoint),
          })),
        });
        return { breakpoints: statuses.map((status) => coordinates.breakpoint(breakpointIds.claim(status))) };
      },

      async dataBreakpointInfo(
        args: DebugProtocol.DataBreakpointInfoArguments,
        { onCancel },
      ): Promise<DebugProtocol.DataBreakpointInfoResponse['body']> {
        const { name, variablesReference, frameId, asAddress: isAddress } = args;
        const reference = variablesReference || undefined;
        const info = await engine.call('dataBreakpointInfo', { name, reference, frameId, isAddress }, onCancel);
        return 'refusal' in info ? { dataId: null, description: info.refusal } : { ...info, accessTypes: ['write'] };
      },

      async setDataBreakpoints(args: { breakpoints?: Partial<DebugProtocol.DataBreakpoint>[] }) {
        const coordinates = new Coordinates(connection.client);
        const statuses = await engine.call('setDataBreakpoints', {
          clientId,
          breakpoints: (args.breakpoints ?? []).map((breakpoint) => ({
            dataId: breakpoint.dataId ?? '',
            accessType: breakpoint.accessType,
            ...triggerOf(breakpoint),
          })),
        });
        return { breakpoints: statuses.map((status) => coordinates.breakpoint(breakpointIds.claim(status))) };
      },

      async breakpointLocations(args: DebugProtocol.BreakpointLocationsArguments) {
        const coordinates = new Coordinates(connection.client);
        const ranges = await engine.call('statementsWithin', {
          ...coordinates.file(args.source),
          line: coordinates.line(args.line),
          column: coordinates.column(args.column) ?? 0,
          endLine: coordinates.line(args.endLine ?? args.line),
          endColumn: coordinates.column(args.endColumn) ?? Infinity,
        });
        return { breakpoints: ranges.map((range) => coordinates.span(range)) };
      },
    },
  };
}
