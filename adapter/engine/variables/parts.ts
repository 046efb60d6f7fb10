import type { Stop } from '../control/stop';
import type { EvaluationParts } from '../evaluation/context';
import type { EngineRequest } from '../messages/requests';
import type { ModuleParts } from '../modules/parts';

export type VariablesParts = EvaluationParts & ModuleParts;

/** One request for values at a stop. */
export interface StopRequest {
  readonly parts: VariablesParts;
  readonly stop: Stop;
  readonly request: EngineRequest | undefined;
}
