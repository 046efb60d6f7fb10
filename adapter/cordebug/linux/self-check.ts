import { existsSync } from 'node:fs';
import path from 'node:path';
import { debuggingLibraryUnusable } from '../../errors/runtime';
import { addon } from '../addon';
import { dataAccessLibrary, debuggingLibrary } from './find-runtime';

export function requireAddon(): void {
  addon();
}

/** Slimmed-down container images leave them out. */
export function requireDebuggingLibraries(runtimeFolder: string): void {
  const libraries = [debuggingLibrary, dataAccessLibrary].map((name) => path.join(runtimeFolder, name));
  const missing = libraries.find((file) => !existsSync(file));
  if (missing) throw debuggingLibraryUnusable(missing, 'it is missing');
}
