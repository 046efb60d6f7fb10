import type { Target } from '../target/target';
import type { OperandCopies } from './breakpoints/operand-copies';
import type { PlantedBreakpoints } from './breakpoints/planted';
import type { Decompiler } from './decompiling/decompiler';
import type { Emit } from './events';
import type { ExceptionReports } from './exception-reports';
import type { RunControl } from './run-control';
import type { EngineSettings } from './settings';
import type { SourcePaths } from './sources/source-paths';
import type { HandlerExits } from './stepping/handler-exits';
import type { UserCode } from './user-code';

/** What stepping and exceptions have of the run that they are part of. */
export interface RunParts {
  readonly target: Target;
  readonly settings: EngineSettings;
  readonly emit: Emit;
  readonly control: RunControl;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
  readonly decompiler: Decompiler;
  readonly planted: PlantedBreakpoints;
  readonly operandCopies: OperandCopies;
  readonly exceptionReports: ExceptionReports;
  readonly handlerExits: HandlerExits;
}
