import { Failure } from './failure';

/** The interpreter gave up. Only running the code in the program can give the value. */
export class Unfinished extends Failure {
  /** `reason` is a clause, such as "it calls native code (Interop.Sys.Stat)". */
  constructor(
    readonly reason: string,
    options?: ErrorOptions,
  ) {
    super('program', `The value cannot be had without running code in the program: ${reason}.`, options);
  }
}

/** The interpreted code threw, as it would in the program. `exception` is the value that it threw. */
export class Thrown<Exception = unknown> extends Failure {
  constructor(
    readonly exception: Exception,
    readonly typeName: string,
    readonly exceptionMessage: string | undefined,
  ) {
    super('program', `It throws ${typeName}${exceptionMessage === undefined ? '.' : `: ${exceptionMessage}`}`);
  }
}

/** The user no longer wants the value. */
export class Cancelled extends Failure {}

export const callsNativeCode = (method: string): Unfinished => new Unfinished(`it calls native code (${method})`);

export const needsRuntime = (what: string): Unfinished => new Unfinished(`it needs the runtime for ${what}`);

export const lockHeld = (): Unfinished => new Unfinished('it waits for a lock that another thread holds');

export const waits = (): Unfinished => new Unfinished('it waits for another thread, or for time to pass');

/** A larger budget might do. */
export class OverBudget extends Unfinished {}

export const tooManySteps = (): Unfinished => new OverBudget('it takes too many steps, and may never end');

export class TooDeep extends Unfinished {}

export const tooDeep = (): Unfinished => new TooDeep('its calls nest too deeply, and may never end');

/** Unlike what is unfinished, it must not be run in the program either. */
export class WouldOverflow extends Failure {}

export const wouldOverflow = (): Failure =>
  new WouldOverflow(
    'program',
    "It was not run: it recurses without end, or too deeply for the thread's stack, and a stack overflow would end the program.",
  );

export const tooMuchMemory = (): Unfinished => new OverBudget('it needs too much memory');

export const dependsOn = (what: string): Unfinished => new Unfinished(`it depends on ${what}`);

export class ChangesProgram extends Unfinished {}

export const changesProgram = (): Unfinished => new ChangesProgram('it changes the program');

export const unknownCode = (what: string): Unfinished => new Unfinished(`the code of ${what} is not at hand`);

export const invalidCode = (): Unfinished => new Unfinished('its IL is not valid');

export const conflictingWrites = (): Unfinished =>
  new Unfinished('its operands come from calls that change the same memory');

export const interrupted = (cause: Failure): Unfinished =>
  new Unfinished(
    cause.message.replace(/\.$/, '').replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase()),
    { cause },
  );

export const assemblyNotLoaded = (name: string): Failure =>
  new Failure('program', `The runtime has not loaded the assembly ${name} yet.`);
