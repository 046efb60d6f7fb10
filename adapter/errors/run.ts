import { Failure } from './failure';

export const notStarted = (): Failure => new Failure('user', 'No program is being debugged yet.');

export const notStopped = (): Failure => new Failure('user', 'The program is running; pause it first.');

export const programEnded = (): Failure => new Failure('program', 'The program has ended.');

export const unknownThread = (id: number): Failure => new Failure('user', `The program has no thread ${id}.`);

export const staleFrame = (id: number): Failure =>
  new Failure('user', `Frame ${id} is not one of this stop. Ask for the stack again.`);

export const frameWithoutVariables = (): Failure =>
  new Failure('user', 'This frame has no variables. Select the frame of a method.');

export const noManagedFrame = (id: number): Failure =>
  new Failure('program', `Thread ${id} is not running managed code. Select another thread.`);

export const staleTarget = (id: number): Failure =>
  new Failure('user', `Target ${id} is not one of this stop. Ask for the targets again.`);

export const jumpOutsideMethod = (): Failure =>
  new Failure('user', 'The next statement can be set only within the method that the thread is running.');
