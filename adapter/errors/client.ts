import { Failure } from './failure';

/** The adapter's error response to a request. */
export class Refusal extends Failure {
  constructor(
    readonly command: string,
    message: string,
  ) {
    super('user', message);
    this.name = 'Refusal';
  }
}

export function adapterEnded(how: string, stderr: string): Failure {
  const lastWords = stderr.trim() === '' ? '' : ` It wrote:\n${stderr.trim()}`;
  return new Failure('sharpstep', `The debug adapter ${how}.${lastWords}`);
}

export function malformedMessage(excerpt: string): Failure {
  return new Failure('sharpstep', `The debug adapter sent what is not a DAP message: ${JSON.stringify(excerpt)}.`);
}

export const undecodedLine = (line: string): string => `${line}  [\uFFFD is unreadable: save the file as UTF-8]`;
