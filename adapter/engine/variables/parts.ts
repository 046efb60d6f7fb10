import type { Value } from '../../values/value';
import type { Stop } from '../control/stop';
import type { EvaluationParts } from '../evaluation/context';
import type { EngineRequest } from '../messages/requests';
import type { ModuleParts } from '../modules/parts';

export type VariablesParts = EvaluationParts & ModuleParts & { readonly hasDataBreakpoint?: (value: Value) => boolean };

/** One request for values at a stop. */
export interface StopRequest {
  readonly parts: VariablesParts;
  readonly stop: Stop;
  readonly request: EngineRequest | undefined;
}
