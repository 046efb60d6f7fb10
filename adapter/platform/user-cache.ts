// The entry point needs this before any cached code is loaded. It is no part of `Platform`, so that every start does not
// compile all of that.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const isWindows = process.platform === 'win32';

/** Tells apart the builds of V8 that cannot run each other's compiled code. */
export const compiledCodeKind = `${process.versions.v8}-${process.arch}`;

export function userCacheFolder(): string | undefined {
  const usual = (isWindows && process.env.LOCALAPPDATA) || path.join(os.homedir(), '.cache');
  const folder = process.env.XDG_CACHE_HOME || usual;
  return path.isAbsolute(folder) ? folder : undefined;
}

/** Windows has no user ids, and keeps other users out of the whole profile. */
export const isOwnFile = (file: string): boolean => isWindows || fs.statSync(file).uid === process.geteuid?.();
