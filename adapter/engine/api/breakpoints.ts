import { noBreakpointsInDump } from '../../errors/dumps';
import { platform } from '../../platform';
import { functionLocator, instructionLocator, lineLocator, statementsOfFile } from '../breakpoints/locators';
import type { TriggerOptions } from '../breakpoints/trigger';
import { UserBreakpoints } from '../breakpoints/user-breakpoints';
import type { EngineState } from '../debuggee/engine-state';
import type { BreakpointStatus, SourceFile, SourceRange } from '../messages/events';
import type { OfClient } from '../messages/requests';
import { parseCodeAddress } from '../modules/code-address';

interface LineBreakpoint extends TriggerOptions {
  line: number;
  column?: number;
}

interface FunctionBreakpoint extends TriggerOptions {
  name: string;
}

interface InstructionBreakpoint extends TriggerOptions {
  address: string;
  offset: number;
}

interface BreakpointsApi {
  /** Replaces those that this client has in the file. */
  setLineBreakpoints(args: OfClient & SourceFile & { breakpoints: LineBreakpoint[] }): BreakpointStatus[];
  setFunctionBreakpoints(args: OfClient & { breakpoints: FunctionBreakpoint[] }): BreakpointStatus[];
  setInstructionBreakpoints(args: OfClient & { breakpoints: InstructionBreakpoint[] }): BreakpointStatus[];
  /** The statements that start in this range, as far as the loaded modules know them. */
  statementsWithin(range: SourceRange): SourceRange[];
}

export function breakpointsApi(state: EngineState): BreakpointsApi {
  const all = new UserBreakpoints(state.emit, state.roslyn);
  state.onStart((debuggee) => {
    all.start(debuggee);
    debuggee.join(all);
  });
  state.onClientGone((clientId) => all.removeGroups(`${clientId} `));
  const replace: typeof all.replace = (...args) =>
    all
      .replace(...args)
      .map((status) => (state.isForDump ? { id: status.id, state: 'failed', message: noBreakpointsInDump } : status));
  return {
    setLineBreakpoints({ clientId = 0, breakpoints, ...file }) {
      const path = state.debuggeeIfStarted?.sources.served.pathOf(file) ?? file.path;
      const { saved: text, revision = 0 } = state.hotReload?.textOf(path) ?? {};
      // The same line of another text is another breakpoint.
      const requests = breakpoints.map((breakpoint) => ({ ...breakpoint, revision }));
      return replace(`${clientId} file ${platform.paths.foldCase(path)}`, requests, ({ line, column }) =>
        lineLocator(path, { line, column, text }),
      );
    },
    setFunctionBreakpoints: ({ clientId = 0, breakpoints }) =>
      replace(`${clientId} functions`, breakpoints, ({ name }) => functionLocator(name)),
    setInstructionBreakpoints: ({ clientId = 0, breakpoints }) =>
      replace(`${clientId} instructions`, breakpoints, ({ address, offset }) =>
        instructionLocator(parseCodeAddress(address) + BigInt(offset)),
      ),
    statementsWithin(range) {
      const debuggee = state.debuggeeIfStarted;
      if (!debuggee) return [];
      const found = new Map<string, SourceRange>();
      for (const module of debuggee.target.modules) {
        const statements = statementsOfFile(debuggee, module, debuggee.sources.served.pathOf(range));
        for (const { point } of Array.isArray(statements) ? statements : []) {
          const startsBefore = (point.line - range.line || point.column - range.column) < 0;
          const startsAfter = (point.line - range.endLine || point.column - range.endColumn) > 0;
          if (!startsBefore && !startsAfter)
            found.set(`${point.line}:${point.column}`, debuggee.sources.rangeOf(module, point));
        }
      }
      return [...found.values()];
    },
  };
}
