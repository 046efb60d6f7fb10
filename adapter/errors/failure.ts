/**
 * Whose fault a failure is: the `user`'s request or configuration, the state of the debugged `program`, the
 * `environment` (the machine, the runtime, a file), or `sharpstep` itself.
 */
export type Blame = 'user' | 'program' | 'environment' | 'sharpstep';

/** An error whose message is fit to show. The other files of this folder are the catalogue of them, by subject. */
export class Failure extends Error {
  constructor(
    readonly blame: Blame,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'Failure';
  }
}

/** Anything thrown, as a failure. What the catalogue does not know is a bug of ours. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const detail = error instanceof Error ? error.message : String(error);
  return new Failure('sharpstep', `Sharpstep met an error of its own: ${detail}. Please report it.`, { cause: error });
}

/** Like `asFailure`, and writes the stack of a bug of ours to stderr. */
export function reported(error: unknown): Failure {
  const failure = asFailure(error);
  if (failure.blame === 'sharpstep') console.error(error);
  return failure;
}

/** The result of `action`, or nothing where it fails in a way that the catalogue knows. Bugs still throw. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
