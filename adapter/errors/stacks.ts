import { Failure } from './failure';

export const heapInUse = (): Failure =>
  new Failure('program', 'The garbage collector was at work when the program stopped. Continue, and pause again.');

/** The protocol prescribes this very word. */
export const searchCancelled = (): Failure => new Failure('user', 'cancelled');
