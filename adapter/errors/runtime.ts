import { Failure } from './failure';

/** The results of ICorDebug that the debugger acts on. */
export const HResult = {
  notImplemented: 0x80004001,
  processTerminated: 0x80131301,
  classNotLoaded: 0x80131303,
  variableNotAvailable: 0x80131304,
  staticNotAvailable: 0x8013131a,
  addedFieldUnused: 0x80131342,
  stackOverflowed: 0x80131c22,
  alreadyAttached: 0x8013132e,
  timeout: 0x80131c08,
} as const;

/** Why the runtime will not start a func-eval on a thread. For a thread that sleeps, it blames optimised code. */
export const unsafePoints = [0x80131313, 0x8013132d, 0x80131c23, 0x80131c24, 0x80131c25, 0x80131c26];

/** What the library makes of memory that it could not read. */
export const memoryFailures = [0x8007012b, 0x80131305, 0x80131c35, 0x80131c36, 0x80131c49, 0x80131c4b];

const meanings: Record<number, string> = {
  0x80004001: 'The runtime does not support this',
  0x80004002: 'The runtime does not offer this here',
  0x80070005: 'Access to the program was denied',
  0x8007000e: 'The runtime is out of memory',
  0x80070057: 'The runtime does not accept this here',
  0x8007012b: "That part of the program's memory cannot be read",
  0x80131300: 'The runtime has failed and cannot be debugged any further',
  0x80131301: 'The program has ended',
  0x80131302: 'The program is running; pause it first',
  0x80131303: 'The runtime has not loaded this type yet',
  0x80131304: 'The value is not available here; it may have been optimized away',
  0x80131305: 'The reference is not valid',
  0x80131309: 'The method has no code yet',
  0x8013130a: 'The method is not written in IL',
  0x8013130b: 'The thread is in the middle of a statement',
  0x8013130c: 'The destination is in the middle of a statement',
  0x8013130e: 'Execution cannot jump into a finally block',
  0x8013130f: 'Execution cannot jump out of a finally block',
  0x80131310: 'Execution cannot jump into a catch block',
  0x80131311: 'Execution can jump only in the innermost frame',
  0x80131312: 'Execution cannot jump here; the code may be optimized',
  0x80131313: 'The thread is not at a point where it can run a call',
  0x8013131a: 'The static field has not been initialised',
  0x8013131c: 'Execution cannot jump into or out of an exception filter',
  0x8013131d: 'The module is precompiled',
  0x8013131e: 'Execution cannot jump out of a finally block',
  0x8013131f: 'Execution cannot jump out of a catch block',
  0x80131323: 'Optimized code cannot count as user code',
  0x8013132d: 'The thread has ended or has not started',
  0x8013132e: 'Another debugger is attached to the program',
  0x80131330: 'The value is in a register of an outer frame and cannot be changed',
  0x80131333: 'Execution cannot jump while an exception is being thrown',
  0x80131335: 'The debugger has detached from the program',
  0x80131345: 'The runtime cannot put a breakpoint at this place',
  0x8013134b: "The debugging library does not match the program's runtime",
  0x8013134f: 'The program has moved on since this was read',
  0x80131c08: 'The program did not answer in time',
  0x80131c22: 'The thread has overflowed its stack',
  0x80131c23: 'The thread is not at a point where it can run a call',
  0x80131c24: 'The thread is still entering the method',
  0x80131c25: 'The thread is in native code',
  0x80131c26: 'The thread is in optimized or native code',
  0x80131c31: 'Debugging is turned off in the program',
  0x80131c36: "The runtime's own data is inconsistent",
  0x80131c3c: "The runtime's debugging libraries are missing",
  0x80131c49: "That part of the program's memory cannot be read",
  0x80131c4b: 'The object is corrupt',
};

/** ICorDebug refused a call. */
export class RuntimeRefusal extends Failure {
  readonly result: number;

  constructor(result: number, explanation?: string) {
    const code = result >>> 0;
    const meaning = meanings[code];
    super(
      'program',
      explanation ?? (meaning ? `${meaning}.` : `The runtime refused the request (0x${code.toString(16)}).`),
    );
    this.result = code;
  }
}

export function isRefusal(error: unknown, ...results: number[]): boolean {
  return error instanceof RuntimeRefusal && results.includes(error.result);
}

export const noRuntimeInProcess = (pid: number): Failure =>
  new Failure('user', `Process ${pid} has not loaded a .NET runtime that can be debugged.`);

export const debuggingLibraryUnusable = (file: string, reason: string): Failure =>
  new Failure(
    'environment',
    `The runtime's debugging library ${file} cannot be used: ${reason}. Reinstall the runtime.`,
  );

export const unreadableMemory = (address: number): Failure =>
  new Failure('program', `The memory at 0x${address.toString(16)} cannot be read.`);
