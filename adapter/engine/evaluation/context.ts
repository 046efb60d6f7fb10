import type { Scope } from '../../values/scope';
import type { Stop } from '../control/stop';
import type { FuncEvalContext, FuncEvalParts } from '../func-eval/context';
import type { EngineRequest } from '../messages/requests';
import type { CompiledCode } from './compiled/compiled-code';

export interface EvaluationParts extends FuncEvalParts {
  readonly compiled: CompiledCode;
}

export interface EvaluationContext extends FuncEvalContext {
  readonly parts: EvaluationParts;
}

/** For a request that is made during a stop. What its func-evals give lasts as long as the stop. */
export function contextAt(
  parts: EvaluationParts,
  stop: Stop,
  scope: Scope,
  request?: EngineRequest,
): EvaluationContext {
  return {
    parts,
    scope: parts.compiled.withDeclared(scope),
    thread: stop.thread,
    own: (resource) => stop.own(resource),
    isCancelled: request?.isCancelled,
  };
}
