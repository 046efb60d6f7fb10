import { Unsupported } from './expressions';
import { Failure } from './failure';
import { Cancelled, Unfinished } from './interpreter';

/** No code has run, as the runtime would not start a func-eval. */
export class CannotCall extends Failure {
  constructor(private readonly reason: string) {
    super('program', `This needs code to run in the program, and none can run now: ${reason}`);
  }

  /** With why the interpreter was no way out. */
  besides({ reason }: Unfinished): CannotCall {
    return new CannotCall(`${this.reason} It cannot be interpreted either, as ${reason}.`);
  }
}

/** The expression has to wait until the running func-eval is over. */
export class CallUnderWay extends Failure {
  constructor() {
    super('program', 'Another call is running in the program.');
  }
}

export const notAtSafePoint = (threadId: number, isPaused: boolean): Failure =>
  new CannotCall(
    (isPaused
      ? `thread ${threadId} was paused in a sleep, a wait, or native or optimized code.`
      : `thread ${threadId} is in a sleep, a wait, or native or optimized code.`) +
      ' Values can still be viewed. Step, or stop at a breakpoint, and try again.',
  );

export const inOptimizedCode = (module: string): Failure =>
  new CannotCall(`${module} is optimized. Use a Debug build, or set "suppressJITOptimizations": true.`);

export const notLive = (): Failure => new CannotCall('this is a dump, which can only be read.');

export const stackOverflowed = (threadId: number): Failure =>
  new CannotCall(`thread ${threadId} has overflowed its stack.`);

export const threadStuck = (threadId: number): Failure =>
  new CannotCall(`thread ${threadId} is still in an earlier call that could not be aborted.`);

export const cannotMoveStuck = (threadId: number): Failure =>
  new Failure('program', `Thread ${threadId} is still in a call that could not be aborted. Continue instead.`);

export type GivenUp =
  { kind: 'cancelled' | 'nearOverflow' } | { kind: 'timedOut'; seconds: number; stoppedThreads: number[] };

function givenUp(why: GivenUp): string {
  if (why.kind === 'timedOut') return `timed out after ${why.seconds} ${why.seconds === 1 ? 'second' : 'seconds'}`;
  return why.kind === 'cancelled' ? 'was cancelled' : 'recursed until a stack overflow was near';
}

function wayOut(why: GivenUp): string {
  if (why.kind !== 'timedOut') return '';
  const ids = why.stoppedThreads;
  if (ids.length === 0) return ' "expressionEvaluationOptions.callTimeout" sets the limit.';
  const threads = ids.length === 1 ? `thread ${ids[0]}, which has` : `threads ${ids.join(', ')}, which have`;
  return ` It may have been waiting for ${threads} come to a stop. Continue to see that stop.`;
}

export const callAborted = (name: string, why: GivenUp): Failure =>
  new Failure(
    why.kind === 'cancelled' ? 'user' : 'program',
    `The call to ${name} ${givenUp(why)} and was aborted. What it had changed by then stays changed.${wayOut(why)}`,
  );

export const callStuck = (name: string, why: GivenUp, threadId: number): Failure =>
  new Failure(
    'program',
    `The call to ${name} ${givenUp(why)} and could not be aborted. Thread ${threadId} stays in it until it returns. ` +
      `You can still view values, continue or disconnect.${wayOut(why)}`,
  );

export const callCancelled = (): Failure => new Cancelled('user', 'The evaluation was cancelled.');

export const endedDuringCall = (name: string): Failure =>
  new Failure('program', `The program, or the thread, ended during the call to ${name}.`);

export const noResult = (name: string): Failure =>
  new Failure('environment', `The runtime gave no result for ${name}.`);

export const cannotPass = (type: string): Failure =>
  new Unsupported(`A ${type} can be given to the program only from one of the frame's own variables.`);

export const cannotReturn = (name: string, type: string): Failure =>
  new Unsupported(`The runtime cannot hand the ${type} that ${name} returns to a debugger.`);

export const cannotCallBase = (name: string): Failure =>
  new Unsupported(`The runtime would call the override of ${name} in its place. Call that, without base.`);

/** Such a value is made afresh by running the code that made it. */
export const cannotCopy = (type: string): Unfinished => new Unfinished(`the program has to make the ${type} itself`);

export const callNotes = {
  cannotDetach: (endsWithDebugger: boolean): string =>
    'The runtime cannot detach during a call that could not be aborted. ' +
    (endsWithDebugger
      ? 'The program ends with the debugger.'
      : 'The program is left running, but it will hang when the runtime next has something to tell a debugger. Restart it.'),
  detachesLater:
    'The runtime cannot detach during a call that could not be aborted. The program runs on, and is detached from when ' +
    'that call returns.',
  withoutEffect: {
    cannotRun: 'no effect: no code can run now, so the program was not changed',
    notWanted: 'no effect: enter it in the console to change the program',
  },
  interpreting: 'Evaluating',
  stepsTaken: (steps: number): string => `${steps / 1_000_000} million steps`,
  triggerWithoutEffect: (expression: string): string =>
    `The breakpoint's '${expression}' has no effect on the program, as no code can run there. Only its value is used.`,
  othersRan: (name: string): string =>
    `The call to ${name} did not return by itself, so the program's other threads were let run meanwhile.`,
};
