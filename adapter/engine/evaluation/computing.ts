// An expression that may run code is first worked out by the interpreter, which harms nothing and works after a pause.
// If any part is beyond it, or is there for its effect, the whole is worked out again by func-eval. So the program is
// never handed half of what the interpreter made up, and no effect happens twice.
import { CannotCall } from '../../errors/calls';
import { ChangesProgram, changesProgram, Unfinished } from '../../errors/interpreter';
import type { Method } from '../../target/types/type';
import type { Allowance } from '../../values/interpreter/budget';
import { createInterpreter } from '../../values/interpreter/interpreter';
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import type { FuncEvalContext } from '../func-eval/context';
import { FuncEvalInvoker } from '../func-eval/invoker';
import { Effort } from './effort';
import { interpretOrRun } from './interpret-or-run';

/**
 * What the user is after. For a `value`, a method that cannot be called may still be interpreted, and its writes are
 * lost. A `command` must have its effects. A `store` puts its value into the program, so even a getter's writes count.
 */
type Aim = 'value' | 'command' | 'store';

/** What only tells about an object. Whatever it writes, such as a cache or a counter, nobody has asked for. */
function onlyLooks({ owner, definition }: Method): boolean {
  const isGetter = owner.definition.properties.some(({ getter }) => getter === definition);
  return isGetter || /(^|\.)(ToString|GetEnumerator)$/.test(definition.name);
}

interface Computed<T> {
  readonly result: T;
  /** The result is that of code which would have changed the program, and could not be run. */
  readonly isEffectLost: boolean;
}

/** For an expression that calls a method, where no code may run. */
export function interpretOnly<T>(context: FuncEvalContext, work: (scope: Scope) => T): T {
  const { scope } = context;
  using effort = new Effort(context, 'utmost');
  return work(scope.withInvoker(createInterpreter(scope.overlay, scope.position.frame, effort)));
}

/**
 * `work` may be run more than once. It must leave any effect of its own, through `funcEval`, to its very end. `isLong`
 * tells whether it deserves more than a getter's budget where no func-eval can start.
 */
export function compute<T>(
  context: FuncEvalContext,
  aim: Aim,
  work: (scope: Scope, funcEval: FuncEvalInvoker) => T,
  isLong?: () => boolean,
): Computed<T> {
  const { scope } = context;
  const funcEval = new FuncEvalInvoker(context);
  const workBy = (invoker: Invoker): T => work(scope.withInvoker(invoker), funcEval);
  try {
    const interpreter = new EffectFreeInterpreter(scope, { isStrict: aim === 'store' });
    return { result: interpretOrRun(workBy, { interpreter, funcEval: () => funcEval }), isEffectLost: false };
  } catch (error) {
    if (!(error instanceof CannotCall) || (aim !== 'value' && !isLong?.())) throw error;
    using effort = new Effort(context, isLong?.() ? 'utmost' : 'brief');
    const { allowance, stackRoom } = effort;
    const interpreter = new EffectFreeInterpreter(scope, {
      isLastResort: true,
      dropsEffects: aim === 'value',
      allowance,
      stackRoom,
    });
    try {
      return { result: workBy(interpreter), isEffectLost: interpreter.hasDroppedEffect };
    } catch (again) {
      if (!(again instanceof Unfinished)) throw again;
      throw again instanceof ChangesProgram ? error : error.besides(again);
    }
  }
}

/** The scope of `compute`'s first try for a value. Whatever fails in it has done nothing to the program. */
export const effectFree = (scope: Scope): Scope => scope.withInvoker(new EffectFreeInterpreter(scope, {}));

interface EffectRules {
  /** Whether even the writes of what only looks count. */
  readonly isStrict?: boolean;
  /** With no func-eval to fall back on, what only fills a cache is not counted as a change. */
  readonly isLastResort?: boolean;
  /** With this, a method that changes the program gives its value all the same. */
  readonly dropsEffects?: boolean;
  readonly stackRoom?: number;
  readonly allowance?: Allowance;
}

/** The interpreter, which here gives up on a method that would change the program. */
class EffectFreeInterpreter implements Invoker {
  /** The evaluator may report that in other words. */
  hasGivenUp = false;
  hasDroppedEffect = false;
  readonly advance: Invoker['advance'];

  constructor(
    private readonly scope: Scope,
    private readonly options: EffectRules,
  ) {
    this.advance = scope.invoker.advance?.bind(scope.invoker);
  }

  invoke: Invoker['invoke'] = (method, ...rest) =>
    this.by(onlyLooks(method), (invoker) => {
      const result = invoker.invoke(method, ...rest);
      // It is there for its effect, and the interpreter only pretends some, such as taking a lock.
      if (!result) throw changesProgram();
      return result;
    });

  construct: Invoker['construct'] = (method, args) => this.by(false, (invoker) => invoker.construct(method, args));

  initialised: Invoker['initialised'] = (field) => this.by(true, (invoker) => invoker.initialised(field));

  private by<T>(isLooking: boolean, action: (invoker: Invoker) => T): T {
    const { overlay, position } = this.scope;
    const { isStrict = false, isLastResort, dropsEffects, stackRoom, allowance } = this.options;
    const interpret = (declines: boolean): T => {
      const declined = isLastResort ? { declineChanges: declines } : { declineWrites: declines };
      return action(createInterpreter(overlay, position.frame, { ...declined, stackRoom, allowance }));
    };
    try {
      return interpret(isStrict || !isLooking);
    } catch (error) {
      this.hasGivenUp ||= error instanceof Unfinished;
      if (!(error instanceof ChangesProgram) || !dropsEffects) throw error;
      const result = interpret(false);
      this.hasDroppedEffect = true;
      return result;
    }
  }
}
