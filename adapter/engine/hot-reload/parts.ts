import type { EventHandler } from '../control/event-handler';
import type { ControlParts } from '../control/parts';
import type { Emit } from '../messages/events';
import type { SourcePaths } from '../modules/sources/source-paths';

export interface HotReloadParts extends ControlParts {
  readonly emit: Emit;
  readonly sources: SourcePaths;
  join(handler: EventHandler): void;
  /** Calls `hook` with each of the engine's handlers. */
  tell(hook: (handler: EventHandler) => void): void;
}
