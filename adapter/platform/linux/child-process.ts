import type * as ChildProcess from 'node:child_process';

/** Loaded at its first use. The engine's thread starts no process, and would spend milliseconds of every start on it. */
export const childProcess = (): typeof ChildProcess => process.getBuiltinModule('node:child_process');
