import type { Target } from '../../target/target';
import type { BoundBreakpoints } from './bound-breakpoints';
import type { Freezer } from './freezer';
import type { RunControl } from './run-control';

/** What it takes to stop a live program at a place, and to run it on. */
export interface ControlParts {
  readonly target: Target;
  readonly control: RunControl;
  readonly freezer: Freezer;
  readonly boundBreakpoints: BoundBreakpoints;
}
