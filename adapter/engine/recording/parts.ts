import type { WatchParts } from '../async/model';
import type { ControlParts } from '../control/parts';
import type { ModuleParts } from '../modules/parts';

export interface RecordingParts extends ModuleParts, ControlParts, WatchParts {}
