import type * as ChildProcess from 'node:child_process';

/** Loaded at its first use. The engine's thread starts no process, and would spend milliseconds of every start on it. */
export const childProcess = (): typeof ChildProcess => process.getBuiltinModule('node:child_process');

/**
 * For a child that must get the chance to clear up when its standard input closes. On Windows, Node otherwise kills it
 * together with its parent.
 */
export const outlivingParent = { detached: process.platform === 'win32', windowsHide: true };
