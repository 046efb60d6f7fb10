import { Failure } from './failure';

export const alreadyJoined = (): Failure =>
  new Failure('user', 'This session has its program already. Start a new one to debug another.');

/** What a client is told of the others. */
export const sharingNotes = {
  unnamed: 'Another client',
  joined: (who: string): string => `${who} has joined this session.`,
  left: (who: string): string => `${who} has left this session.`,
  welcome: (others: string[]): string =>
    `This program is being debugged already, and you share it with: ${others.join(', ')}.`,
  othersBreakpoint: (who: string): string => `Paused on a breakpoint of another client: ${who}`,
  hostEnded: 'The debugger that this session had joined has ended.',
};
