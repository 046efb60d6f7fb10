import { Failure } from './failure';

export const unknownRequest = (command: string): Failure =>
  new Failure('user', `Sharpstep does not support the request "${command}".`);

export const badArgument = (name: string, expected: string): Failure =>
  new Failure('user', `The request's "${name}" must be ${expected}.`);

export const clientRefused = (command: string, reason: string | undefined): Failure =>
  new Failure('environment', `The editor could not carry out "${command}": ${reason ?? 'it gave no reason'}.`);

export const argumentsTooDeep = (levels: number): Failure =>
  new Failure('user', `The request's arguments nest deeper than ${levels} levels.`);

/** None quotes the message, which may hold an environment. */
export const messageNotes = {
  'no length': 'Sharpstep ignores a message from the editor: its header has no valid Content-Length.',
  'not an object': 'Sharpstep ignores a message from the editor: it is not a JSON object.',
  notARequest: 'Sharpstep ignores a message from the editor: it is neither a request with a "seq" nor a response.',
  tooLarge: (bytes: number): string =>
    `Sharpstep ends the session: a message from the editor is larger than ${bytes / 2 ** 20} MiB, or its header has no end.`,
};
