// The entry point needs this before any cached code is loaded. It is no part of `Platform`, so that every start does not
// compile all of that.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Tells apart the builds of V8 that cannot run each other's compiled code. */
export const compiledCodeKind = `${process.versions.v8}-${process.arch}`;

export function userCacheFolder(): string | undefined {
  const folder = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  return path.isAbsolute(folder) ? folder : undefined;
}

/** False on a system without user ids. */
export const isOwnFile = (file: string): boolean => fs.statSync(file).uid === process.geteuid?.();
