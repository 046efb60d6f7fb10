import { Failure } from './failure';

export const unknownRequest = (command: string): Failure =>
  new Failure('user', `Sharpstep does not support the request "${command}".`);

export const badArgument = (name: string, expected: string): Failure =>
  new Failure('user', `The request's "${name}" must be ${expected}.`);

export const clientRefused = (command: string, reason: string | undefined): Failure =>
  new Failure('environment', `The editor could not carry out "${command}": ${reason ?? 'it gave no reason'}.`);

/** DAP fixes this text. */
export const cancelled = (): Failure => new Failure('user', 'cancelled');
