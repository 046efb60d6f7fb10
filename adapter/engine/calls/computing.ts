// An expression that may run code is first worked out by the interpreter, which harms nothing and works after a pause.
// If any part is beyond it, or is there for its effect, the whole is worked out again by real calls. So the program is
// never handed half of what the interpreter made up, and no effect happens twice.
import { CannotCall, wouldOverflow } from '../../errors/calls';
import { UnknownMethod } from '../../errors/expressions';
import { changesProgram, TooDeep, Unfinished } from '../../errors/interpreter';
import { createInterpreter } from '../../values/interpreter/interpreter';
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import { withInvoker } from '../inspection/view';
import { Caller, type CallerOptions, type Occasion } from './caller';

/**
 * What the user is after. For a `value`, a method that cannot be called may still be interpreted, and its writes are
 * lost. A `command` must have its effects. A `store` puts its value into the program, so even a getter's writes count.
 */
export type Aim = 'value' | 'command' | 'store';

/** What only tells about an object. Whatever it writes, such as a cache or a counter, nobody has asked for. */
const onlyLooks = (name: string): boolean => /(^|\.)(get_\w+|ToString|GetEnumerator|cctor)$/.test(name);

/** For what the interpreter has left unfinished, unless it has shown that the call would be the program's last. */
export function callerAfter(occasion: Occasion, unfinished: Unfinished, options?: CallerOptions): Caller {
  if (unfinished instanceof TooDeep && unfinished.isEndless) throw wouldOverflow();
  return new Caller(occasion, options);
}

/** `work` may be run more than once. It must leave any effect of its own, through `caller`, to its very end. */
export function compute<T>(occasion: Occasion, aim: Aim, work: (scope: Scope, caller: Caller) => T): T {
  const { scope } = occasion;
  const gentle = new GentleInvoker(scope, aim === 'store' ? () => false : onlyLooks);
  let unfinished: Unfinished;
  try {
    return work(withInvoker(scope, gentle), new Caller(occasion));
  } catch (error) {
    const cause = error instanceof Unfinished ? error : gentle.unfinished;
    if (!cause || error instanceof UnknownMethod) throw error;
    unfinished = cause;
  }

  const caller = callerAfter(occasion, unfinished);
  try {
    return work(withInvoker(scope, caller), caller);
  } catch (error) {
    if (aim !== 'value' || !(error instanceof CannotCall)) throw error;
    try {
      return work(withInvoker(scope, new GentleInvoker(scope, () => true)), caller);
    } catch (again) {
      throw again instanceof Unfinished ? error : again;
    }
  }
}

/** The interpreter, which here gives up on a method that would change the program. */
class GentleInvoker implements Invoker {
  /** The reader may report it in other words. */
  unfinished: Unfinished | undefined;
  readonly advance: Invoker['advance'];
  private strict: Invoker | undefined;

  constructor(
    private readonly scope: Scope,
    /** Whether the method's writes may be lost. */
    private readonly isForValue: (methodName: string) => boolean,
  ) {
    this.advance = scope.invoker.advance?.bind(scope.invoker);
  }

  invoke: Invoker['invoke'] = (method, ...rest) =>
    this.by(method.definition.name, (invoker) => {
      const result = invoker.invoke(method, ...rest);
      // It is there for its effect, and the interpreter only pretends some, such as taking a lock.
      if (!result) throw changesProgram();
      return result;
    });

  construct: Invoker['construct'] = (method, args) => this.by('.ctor', (invoker) => invoker.construct(method, args));

  initialised: Invoker['initialised'] = (field) => this.by('.cctor', (invoker) => invoker.initialised(field));

  private by<T>(methodName: string, action: (invoker: Invoker) => T): T {
    const { invoker, overlay, position } = this.scope;
    try {
      if (this.isForValue(methodName)) return action(invoker);
      return action((this.strict ??= createInterpreter(overlay, position.frame, { declineWrites: true })));
    } catch (error) {
      if (error instanceof Unfinished) this.unfinished = error;
      throw error;
    }
  }
}
