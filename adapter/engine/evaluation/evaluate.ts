// Every text that the user has typed is evaluated here: in a watch, a hover or the console, as a condition or in a log
// message, or as a new value. The evaluator tries first, and Roslyn compiles what that declines.
import { Declined, RuntimeLookupFailure } from '../../errors/expressions';
import type { Failure } from '../../errors/failure';
import { RoslynUnavailable, withoutRoslyn } from '../../errors/roslyn';
import type { Typed } from '../../expressions/evaluator';
import type { Answer, Work } from './answer';
import { assignmentWork } from './assignment/assignment-work';
import type { EvaluationContext } from './context';
import { expressionWork } from './expression-work';
import type { Policy } from './policy';

/** What the text does in the program, such as throw or time out, is not among these. That is thrown. */
export type Evaluated =
  | ({ readonly kind: 'answered' } & Answer)
  /** The evaluator cannot do it, and the policy or the installation leaves no other way. */
  | { readonly kind: 'declined'; readonly reason: Failure }
  /** It takes the compiler, which the policy would not wait for. Nothing has run. */
  | { readonly kind: 'compilerNotReady'; readonly reason: Failure };

const isDeclined = (error: unknown): error is Failure =>
  error instanceof Declined || (error instanceof RuntimeLookupFailure && error.cause instanceof Declined);

function byEvaluator(work: Work, { scope }: EvaluationContext): Evaluated {
  const { epoch } = scope.target.memory;
  try {
    return { kind: 'answered', ...work.byEvaluator() };
  } catch (error) {
    // Once code has run in the program, the compiler would run it a second time.
    if (isDeclined(error) && scope.target.memory.epoch === epoch) return { kind: 'declined', reason: error };
    throw error;
  }
}

function byCompiler(work: Work, reason: Failure, policy: Policy, { parts }: EvaluationContext): Evaluated {
  const run = work.byCompiler(reason);
  if (!run) return { kind: 'declined', reason };
  if (policy.mustNotWait && !parts.compiled.roslyn.isWarm) return { kind: 'compilerNotReady', reason };
  try {
    return { kind: 'answered', ...run() };
  } catch (error) {
    if (error instanceof RoslynUnavailable) return { kind: 'declined', reason: withoutRoslyn(reason, error) };
    throw error;
  }
}

/** `text` comes from `parseTyped`, so that a condition is parsed once for all its hits. */
export function evaluate(text: Typed, policy: Policy, context: EvaluationContext): Evaluated {
  const { assignsTo } = policy;
  const work = assignsTo ? assignmentWork(text, assignsTo, policy, context) : expressionWork(text, policy, context);
  return context.parts.compiled.sharingFrame(text.text, context, () => {
    const first = byEvaluator(work, context);
    return first.kind === 'declined' ? byCompiler(work, first.reason, policy, context) : first;
  });
}

/** For a caller that has nothing better to do without an answer than to fail with the reason. */
export function requireAnswer(evaluated: Evaluated): Answer {
  if (evaluated.kind === 'answered') return evaluated;
  throw evaluated.reason;
}
