import { Failure } from './failure';

/** Nothing is wrong with the request: there is no helper process to take it. */
export class RoslynUnavailable extends Failure {
  constructor(reason: string) {
    super('environment', `Sharpstep's C# compiler is not available: ${reason}`);
  }
}

export const roslynNotBuilt = (why: string | undefined): Failure =>
  new RoslynUnavailable(why ?? 'its files are missing from this installation. Install Sharpstep again.');

export const roslynWithoutRuntime = (): Failure =>
  new RoslynUnavailable('it runs on .NET 8 or later, and no `dotnet` is on PATH or in DOTNET_ROOT.');

export const roslynEnded = (how: string): Failure => new RoslynUnavailable(`its process ended. ${how}`.trimEnd());

export const roslynSilent = (seconds: number): Failure =>
  new RoslynUnavailable(`it gave no answer in ${seconds} seconds and was ended. The next request starts it again.`);

export const roslynCancelled = (): Failure => new Failure('user', 'The request was cancelled.');

/** Mostly the compiler's own errors. */
export class RoslynRefusal extends Failure {
  constructor(message: string) {
    super('user', message);
  }
}

export const roslynFault = (detail: string): Error => new Error(detail);

/** The evaluator's reason for declining, and why Roslyn cannot take over. */
export const withoutRoslyn = (declined: Failure, unavailable: Failure): Failure =>
  new Failure(declined.blame, `${declined.message} ${unavailable.message}`);

export const unknownTypeArgument = (name: string): Failure =>
  new Failure('program', `The runtime does not tell which type ${name} is in this frame. Select the caller's frame.`);

export const residentMissing = (): Failure =>
  new Failure('environment', 'The program did not load the assembly that runs compiled expressions.');

export const alreadyDeclared = (name: string): Failure =>
  new Failure('user', `error CS0128: A local variable or function named '${name}' is already defined in this scope`);

export const variableExpired = (name: string): Failure =>
  new Failure(
    'user',
    `'${name}' was declared while no code could run, and lasted only until the program ran or was changed. Declare it again.`,
  );
