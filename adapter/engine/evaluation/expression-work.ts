import { needsCompiler, NeedsProgram, Unsupported } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { readAssignment } from '../../expressions/assignment';
import type { Typed } from '../../expressions/evaluator';
import type { Syntax } from '../../expressions/syntax/tree';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { type Answer, pathOf, type Work } from './answer';
import { assign } from './assignment/assign';
import { searchingByKey } from './by-key';
import { compute, interpretOnly } from './computing';
import type { EvaluationContext } from './context';
import { readWithItems } from './element-at';
import type { Policy } from './policy';

const read = (syntax: Syntax, scope: Scope, mayBeVoid = false): Value =>
  readWithItems(syntax, scope.withInvoker(searchingByKey(scope.invoker)), mayBeVoid);

/** Whether it calls a method or a constructor, and so asks for more than a row of the variables view would show. */
function hasCall(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  return ('kind' in node && (node.kind === 'call' || node.kind === 'new')) || Object.values(node).some(hasCall);
}

/** The pointer rests on keywords, types and methods too, and none of those may start the compiler. */
function isWorthCompiling({ text, syntax }: Typed, declined: Failure): boolean {
  if (/^\s*\w+\s*$/.test(text)) return false;
  const reason = declined.cause instanceof Failure ? declined.cause : declined;
  return reason instanceof Unsupported
    ? !(reason instanceof NeedsProgram)
    : !(syntax instanceof Failure) && hasCall(syntax);
}

function answer(syntax: Syntax, { effects, takesStatements, type }: Policy, context: EvaluationContext): Answer {
  if (takesStatements && syntax.kind === 'assignment') {
    const value = assign(context, syntax.target.text, (scope) => readAssignment(syntax, scope));
    return { value, path: pathOf(syntax.target) };
  }
  const { memory } = context.scope.target;
  const { epoch } = memory;
  const work = (scope: Scope): Value => read(syntax, scope, effects !== 'never' && !type);
  const isLong = (): boolean => hasCall(syntax);
  const again = (): Value => (isLong() ? interpretOnly(context, work) : read(syntax, context.scope));
  const { result, isEffectLost } =
    effects === 'never'
      ? { result: again(), isEffectLost: false }
      : compute(context, effects === 'always' ? 'command' : 'value', work, isLong);
  const lostEffect = isEffectLost ? 'cannotRun' : undefined;
  // What ran in the program must not run a second time.
  return { value: result, path: pathOf(syntax), lostEffect, again: memory.epoch === epoch ? again : undefined };
}

/** For a text that is there for its value, or that is a command in the console. */
export function expressionWork(typed: Typed, policy: Policy, context: EvaluationContext): Work {
  const { text, syntax } = typed;
  const { type, takesStatements } = policy;
  return {
    byEvaluator() {
      if (syntax instanceof Failure) throw syntax;
      if (takesStatements && context.parts.compiled.namesInterpreted(text, context.scope))
        throw needsCompiler('a variable that was declared while no code could run');
      return answer(syntax, policy, context);
    },
    byCompiler(declined) {
      if (policy.effects === 'never' && !isWorthCompiling(typed, declined)) return undefined;
      // A condition `done = true` is a slip of the pen.
      if (type && !(syntax instanceof Failure) && syntax.kind === 'assignment') return undefined;
      return () => context.parts.compiled.run({ text, isConsole: takesStatements, target: type }, policy, context);
    },
  };
}
