import { notAssignable } from '../../../errors/assignment';
import { Unsupported } from '../../../errors/expressions';
import { Failure } from '../../../errors/failure';
import {
  convertForAssignment,
  type Destination,
  readDestination,
  typeOfDestination,
} from '../../../expressions/assignment';
import type { Typed } from '../../../expressions/evaluator';
import type { Syntax } from '../../../expressions/syntax/tree';
import type { Type } from '../../../target/types/type';
import type { Scope } from '../../../values/scope';
import { type Answer, pathOf, type Work } from '../answer';
import type { EvaluationContext } from '../context';
import { withItems } from '../element-at';
import type { AssignmentTarget, Policy } from '../policy';
import { assign } from './assign';
import { typedValue } from './typed-value';

/** Of the items that are named by `ElementAt`, only an entry's value can be replaced without harm to the collection. */
function destinationOf(written: Syntax | Failure, around: Scope): Destination {
  if (written instanceof Failure) throw written;
  const { syntax, scope } = withItems(written, around);
  const isItem = syntax.kind === 'name' && written.kind !== 'name';
  if (isItem && !(written.kind === 'member' && written.name === 'Value')) throw notAssignable(written.text);
  return readDestination(syntax, scope);
}

/** For a new value that the user has typed in place of the old. */
export function assignmentWork(
  { text }: Typed,
  target: AssignmentTarget,
  policy: Policy,
  context: EvaluationContext,
): Work {
  const { compiled } = context.parts;
  const written = 'syntax' in target ? target : undefined;
  const name = 'syntax' in target ? target.text : target.name;
  const find = (scope: Scope): Destination =>
    'syntax' in target ? destinationOf(target.syntax, scope) : target.find();
  const path = written && !(written.syntax instanceof Failure) ? pathOf(written.syntax) : undefined;
  /** How far the evaluator got: whether it found the destination, and whether it then had the new value too. */
  let reached: { kind: 'nowhere' | 'value' } | { kind: 'destination'; type: Type } = { kind: 'nowhere' };

  return {
    byEvaluator(): Answer {
      const value = assign(context, name, (scope) => {
        reached = { kind: 'nowhere' };
        const destination = find(scope);
        const type = typeOfDestination(destination);
        reached = { kind: 'destination', type };
        const typed = typedValue(text, type, scope);
        const converted = convertForAssignment(typed.syntax, type, typed.scope);
        reached = { kind: 'value' };
        return { destination, value: converted };
      });
      return { value, path };
    },

    byCompiler(declined) {
      if (reached.kind === 'destination') {
        const source = { text, target: reached.type };
        return () => {
          const { value } = compiled.run(source, policy, context);
          return { value: assign(context, name, (scope) => ({ destination: find(scope), value })), path };
        };
      }
      const isBeyondEvaluator = written?.syntax instanceof Failure || declined instanceof Unsupported;
      if (reached.kind === 'value' || !written || !isBeyondEvaluator) return undefined;
      return () => ({ value: compiled.run({ text: `${name} = ${text}` }, policy, context).value });
    },
  };
}
