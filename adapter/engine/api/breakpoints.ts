import { platform } from '../../platform';
import { functionLocator, instructionLocator, lineLocator, statementsOfFile } from '../breakpoints/locators';
import type { TriggerOptions } from '../breakpoints/trigger';
import { UserBreakpoints } from '../breakpoints/user-breakpoints';
import type { EngineState } from '../debuggee/engine-state';
import type { BreakpointStatus, SourceFile, SourceRange } from '../messages/events';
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
  /** Replaces those of the file. */
  setLineBreakpoints(args: SourceFile & { breakpoints: LineBreakpoint[] }): BreakpointStatus[];
  setFunctionBreakpoints(args: { breakpoints: FunctionBreakpoint[] }): BreakpointStatus[];
  setInstructionBreakpoints(args: { breakpoints: InstructionBreakpoint[] }): BreakpointStatus[];
  /** The statements that start in this range, as far as the loaded modules know them. */
  statementsWithin(range: SourceRange): SourceRange[];
}

export function breakpointsApi(state: EngineState): BreakpointsApi {
  const all = new UserBreakpoints(state.emit, state.roslyn);
  state.onStart((debuggee) => {
    all.start(debuggee);
    debuggee.join(all);
  });
  return {
    setLineBreakpoints({ breakpoints, ...file }) {
      const path = state.debuggeeIfStarted?.sources.served.pathOf(file) ?? file.path;
      return all.replace(`file ${platform.paths.foldCase(path)}`, breakpoints, ({ line, column }) =>
        lineLocator(path, line, column),
      );
    },
    setFunctionBreakpoints: ({ breakpoints }) =>
      all.replace('functions', breakpoints, ({ name }) => functionLocator(name)),
    setInstructionBreakpoints: ({ breakpoints }) =>
      all.replace('instructions', breakpoints, ({ address, offset }) =>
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
