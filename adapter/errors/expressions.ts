import { Failure } from './failure';

/** The expression may well be good C#, but the reader cannot answer it exactly. */
export class Declined extends Failure {
  constructor(message: string) {
    super('user', message);
  }
}

export function syntaxError(problem: string): Failure {
  return new Failure('user', `This is not a C# expression: ${problem}.`);
}

export function nestedTooDeeply(): Failure {
  return new Failure('user', 'The expression is too long or nested too deeply. Evaluate it in parts.');
}

export function unknownSpecifier(specifier: string, known: readonly string[]): Failure {
  return new Failure('user', `'${specifier}' is not a format specifier. After a comma, use ${known.join(', ')}.`);
}

export function needsCompiler(construct: string): Failure {
  return new Declined(
    `Sharpstep cannot evaluate ${construct}. Use names, members, indexers, casts, operators and plain calls.`,
  );
}

export function dependsOnMachine(result: string): Failure {
  return new Declined(
    `${result} depends on the processor, the runtime or the compiler, and Sharpstep does not guess. ` +
      'Keep the result in a variable of the program to see it.',
  );
}
