import type { Failure } from '../../errors/failure';
import type { Syntax } from '../../expressions/syntax/tree';
import { Path } from '../../values/display/path';
import type { Value } from '../../values/value';

export interface Answer {
  readonly value: Value;
  /** An expression that names the value, from which the rows under it get theirs. */
  readonly path?: Path;
  /** The value is that of code which would have changed the program, and why that was not run. */
  readonly lostEffect?: 'cannotRun' | 'notWanted';
  /** Reads the value anew, where that runs no code. */
  readonly again?: () => Value;
}

/** The two ways to do what a text says. `evaluate` chooses. */
export interface Work {
  byEvaluator(): Answer;
  /** Nothing where the compiler must not be asked, so that the evaluator's reason stands. */
  byCompiler(declined: Failure): (() => Answer) | undefined;
}

const primaries = new Set<Syntax['kind']>(['name', 'this', 'member', 'index', 'call', 'new', 'parenthesized']);

export const pathOf = (syntax: Syntax): Path => new Path(syntax.text, primaries.has(syntax.kind));
