import type { Destination } from '../../expressions/assignment';
import type { Typed } from '../../expressions/evaluator';
import type { Type } from '../../target/types/type';

/** What an assignment writes to: what the user has typed, or a row of the variables view. */
export type AssignmentTarget = Typed | { name: string; find: () => Destination };

/** What an evaluation may do, and what it is for. */
export interface Policy {
  /**
   * What becomes of code that changes the program, or that the interpreter cannot finish.
   * - `never`: no code runs. The interpreter's writes go to an overlay.
   * - `ifPossible`: it runs by func-eval. Where none can start, the interpreter's value stands, without the effect.
   * - `always`: it runs by func-eval, or the evaluation fails.
   */
  readonly effects: 'never' | 'ifPossible' | 'always';
  /** The client evaluates it again at each stop, so compiled code changes the program only if it assigns. */
  readonly isRepeatedUnasked?: boolean;
  /** It is evaluated while the user takes the program to be running, so what is long to interpret is better run. */
  readonly isAtEachHit?: boolean;
  /** Whether the text may assign, be several statements, and declare variables that last. */
  readonly takesStatements?: boolean;
  /** If this is set and Roslyn's process is not ready, the result says so at once. */
  readonly mustNotWait?: boolean;
  /** The type that compiled code converts the value to. */
  readonly type?: Type;
  /** The value is stored there, and the result is what that holds afterwards. */
  readonly assignsTo?: AssignmentTarget;
}

export const policies = {
  // A client asks for hovers and watches by itself, and the user's next step must not wait for a process to start.
  hover: { effects: 'never', mustNotWait: true },
  watch: { effects: 'ifPossible', mustNotWait: true, isRepeatedUnasked: true },
  console: { effects: 'always', takesStatements: true },
  logpoint: { effects: 'ifPossible', isAtEachHit: true },
  condition: (bool: Type): Policy => ({ effects: 'ifPossible', isAtEachHit: true, type: bool }),
  assignment: (assignsTo: AssignmentTarget): Policy => ({ effects: 'always', assignsTo }),
} as const satisfies Record<string, Policy | ((argument: never) => Policy)>;
