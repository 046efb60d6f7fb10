import { Failure } from '../../errors/failure';
import { readAssignment } from '../../expressions/assignment';
import type { Typed } from '../../expressions/evaluator';
import type { Syntax } from '../../expressions/syntax/tree';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { type Answer, pathOf, type Work } from './answer';
import { assign } from './assignment/assign';
import { searchingByKey } from './by-key';
import { compute } from './computing';
import type { EvaluationContext } from './context';
import { readWithItems } from './element-at';
import type { Policy } from './policy';

const read = (syntax: Syntax, scope: Scope, mayBeVoid = false): Value =>
  readWithItems(syntax, scope.withInvoker(searchingByKey(scope.invoker)), mayBeVoid);

function answer(syntax: Syntax, { effects, takesStatements, type }: Policy, context: EvaluationContext): Answer {
  if (takesStatements && syntax.kind === 'assignment') {
    const value = assign(context, syntax.target.text, (scope) => readAssignment(syntax, scope));
    return { value, path: pathOf(syntax.target) };
  }
  const { memory } = context.scope.target;
  const { epoch } = memory;
  const again = (): Value => read(syntax, context.scope);
  const { result, isEffectLost } =
    effects === 'never'
      ? { result: again(), isEffectLost: false }
      : compute(context, effects === 'always' ? 'command' : 'value', (scope) => read(syntax, scope, !type));
  // What ran in the program must not run a second time.
  return { value: result, path: pathOf(syntax), isEffectLost, again: memory.epoch === epoch ? again : undefined };
}

/** For a text that is there for its value, or that is a command in the console. */
export function expressionWork({ text, syntax }: Typed, policy: Policy, context: EvaluationContext): Work {
  const { type, takesStatements } = policy;
  return {
    byEvaluator() {
      if (syntax instanceof Failure) throw syntax;
      return answer(syntax, policy, context);
    },
    byCompiler() {
      // A condition `done = true` is a slip of the pen.
      if (type && !(syntax instanceof Failure) && syntax.kind === 'assignment') return undefined;
      return () => context.parts.compiled.run({ text, isConsole: takesStatements, target: type }, context);
    },
  };
}
