import { Failure } from './failure';

export const notRecording = (): Failure =>
  new Failure('user', 'Nothing is being recorded. Send "sharpstep/record" first.');

const mostNames = 8;
const listed = (names: string[]): string =>
  names.slice(0, mostNames).join(', ') + (names.length > mostNames ? ` and ${names.length - mostNames} more` : '');

export const recordingNotes = {
  unwatched: (methods: string[], limit: number): string =>
    `Not watched after ${limit} calls: ${listed(methods)}. What they called later is listed under their callers.`,
  full: (limit: number): string =>
    `The recording was full after ${limit} calls. Of the rest it has only tests and lines.`,
  unmatched: (names: string[]): string => `None of your code that was loaded is named ${listed(names)}.`,
  noCode: 'No code of yours was loaded. Only a Debug build that has its symbols is recorded.',
  unreadable: '<unreadable>',
};
