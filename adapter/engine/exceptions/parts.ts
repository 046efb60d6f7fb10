import type { ExceptionReports } from '../control/exception-reports';
import type { ControlParts } from '../control/parts';
import type { ModuleParts } from '../modules/parts';

export interface ExceptionParts extends ModuleParts, ControlParts {
  readonly exceptionReports: ExceptionReports;
}
