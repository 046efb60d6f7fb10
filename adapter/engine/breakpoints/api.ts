import type { Debuggee } from '../debuggee';
import { parseCodeAddress } from '../disassembly/code-address';
import type { BreakpointStatus, SourceFile, SourceRange } from '../events';
import { functionLocator, instructionLocator, lineLocator, statementsOfFile } from './locators';
import type { TriggerOptions } from './trigger';
import { UserBreakpoints } from './user-breakpoints';

export interface LineBreakpoint extends TriggerOptions {
  line: number;
  column?: number;
}

export interface FunctionBreakpoint extends TriggerOptions {
  name: string;
}

export interface InstructionBreakpoint extends TriggerOptions {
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

export function breakpointsApi(debuggee: Debuggee): BreakpointsApi {
  const all = new UserBreakpoints(debuggee);
  return {
    setLineBreakpoints({ breakpoints, ...file }) {
      const path = debuggee.runIfStarted?.sources.served.pathOf(file) ?? file.path;
      return all.replace(`file ${path}`, breakpoints, ({ line, column }) => lineLocator(path, line, column));
    },
    setFunctionBreakpoints: ({ breakpoints }) =>
      all.replace('functions', breakpoints, ({ name }) => functionLocator(name)),
    setInstructionBreakpoints: ({ breakpoints }) =>
      all.replace('instructions', breakpoints, ({ address, offset }) =>
        instructionLocator(parseCodeAddress(address) + BigInt(offset)),
      ),
    statementsWithin(range) {
      const run = debuggee.runIfStarted;
      if (!run) return [];
      const found = new Map<string, SourceRange>();
      for (const module of run.target.modules) {
        const statements = statementsOfFile(run, module, run.sources.served.pathOf(range));
        for (const { point } of Array.isArray(statements) ? statements : []) {
          const startsBefore = (point.line - range.line || point.column - range.column) < 0;
          const startsAfter = (point.line - range.endLine || point.column - range.endColumn) > 0;
          if (!startsBefore && !startsAfter)
            found.set(`${point.line}:${point.column}`, run.sources.rangeOf(module, point));
        }
      }
      return [...found.values()];
    },
  };
}
