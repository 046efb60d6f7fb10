import type { Target } from '../../target/target';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import type { SourcePaths } from './sources/source-paths';
import type { UserCode } from './user-code';

/** What relates a program's code to its source. None of it needs a live process. */
export interface ModuleParts {
  readonly target: Target;
  readonly settings: EngineSettings;
  readonly emit: Emit;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
}
