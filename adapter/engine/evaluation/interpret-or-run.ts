// The one place that goes from the interpreter on to func-eval.
import { UnknownMethod } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { Thrown, TooDeep, Unfinished } from '../../errors/interpreter';
import type { Invoker } from '../../values/invoker';

interface Invokers {
  /** `hasGivenUp` is for work that may report the interpreter's failure in other words. */
  readonly interpreter: Invoker & { readonly hasGivenUp?: boolean };
  /** Nothing where no code may run. */
  readonly funcEval: (() => Invoker) | undefined;
  /** The user has not asked for code to run, so a func-eval that fails leaves the interpreter's reason standing. */
  readonly isImplicit?: boolean;
}

type Interpreted<T> = { kind: 'finished'; result: T } | { kind: 'unfinished'; reason: Failure };

function interpret<T>(work: (invoker: Invoker) => T, interpreter: Invokers['interpreter']): Interpreted<T> {
  try {
    return { kind: 'finished', result: work(interpreter) };
  } catch (error) {
    const isUnfinished = error instanceof Unfinished || (interpreter.hasGivenUp && !(error instanceof UnknownMethod));
    if (isUnfinished && error instanceof Failure) return { kind: 'unfinished', reason: error };
    throw error;
  }
}

/** If the interpreter cannot finish `work`, all of it is done again by func-eval. */
export function interpretOrRun<T>(work: (invoker: Invoker) => T, { interpreter, funcEval, isImplicit }: Invokers): T {
  const first = interpret(work, interpreter);
  if (first.kind === 'finished') return first.result;
  // To follow what nests that deeply takes long, and is left until the user asks.
  if (!funcEval || (isImplicit && first.reason instanceof TooDeep)) throw first.reason;
  try {
    return work(funcEval());
  } catch (error) {
    throw isImplicit && !(error instanceof Thrown) ? first.reason : error;
  }
}

/** For `allowImplicitFuncEval`: each getter or method on its own is run where it cannot be interpreted. */
export const withImplicitFuncEval = (interpreter: Invoker, funcEval: () => Invoker): Invoker => ({
  invoke: (...args) => interpretOrRun((by) => by.invoke(...args), { interpreter, funcEval, isImplicit: true }),
  construct: (...args) => interpreter.construct(...args),
  initialised: (field) => interpreter.initialised(field),
  typeObject: interpreter.typeObject?.bind(interpreter),
  advance: interpreter.advance?.bind(interpreter),
});
