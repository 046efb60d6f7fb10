import type { Target } from '../../target/target';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import type { Decompiler } from '../modules/decompiling/decompiler';
import type { SourcePaths } from '../modules/sources/source-paths';
import type { UserCode } from '../modules/user-code';
import type { HandlerExits } from '../stepping/handler-exits';
import type { BoundBreakpoints } from './bound-breakpoints';
import type { ExceptionReports } from './exception-reports';
import type { RunControl } from './run-control';
import type { OperandCopies } from './workarounds/operand-copies';

/** What stepping and exceptions have of the run that they are part of. */
export interface RunParts {
  readonly target: Target;
  readonly settings: EngineSettings;
  readonly emit: Emit;
  readonly control: RunControl;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
  readonly decompiler: Decompiler;
  readonly boundBreakpoints: BoundBreakpoints;
  readonly operandCopies: OperandCopies;
  readonly exceptionReports: ExceptionReports;
  readonly handlerExits: HandlerExits;
}
