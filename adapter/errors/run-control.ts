import { Failure } from './failure';

export const notStarted = (): Failure => new Failure('user', 'No program is being debugged yet.');

export const notStopped = (): Failure => new Failure('user', 'The program is running; pause it first.');

export const programEnded = (): Failure => new Failure('program', 'The program has ended.');

export const needsLiveProgram = (): Failure =>
  new Failure('user', 'A dump can only be inspected: it cannot be run or changed.');

export const programSuspended = (pid: number): Failure =>
  new Failure(
    'program',
    `The program is frozen by a signal. \`kill -CONT ${pid}\` lets it go on, or \`fg\` after Ctrl+Z.`,
  );

export const programNoLongerSuspended = 'The program is no longer frozen.';

export const programSilent = (seconds: number): Failure =>
  new Failure(
    'program',
    `The program has not answered the debugger for ${seconds} seconds. A thread may be stuck in native code, where the runtime cannot stop it. Wait, or stop debugging.`,
  );

/** What becomes of a program that seems unable to go on. Sharpstep never ends one that it attached to. */
export const fateOfStuck = (isLaunched: boolean): string =>
  isLaunched
    ? 'The program is aborted; see its error output.'
    : 'Sharpstep did not start the program, and leaves it to you to end it.';

export const stuckInFault = (isLaunched: boolean): string =>
  `The runtime hangs while it handles a stack overflow or a crash. ${fateOfStuck(isLaunched)}`;

export const sessionEnded = (): Failure => new Failure('user', 'Debugging has ended.');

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
