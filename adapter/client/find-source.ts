import path from 'node:path';
import { ambiguousSource, sourceNotFound } from '../errors/cli';
import { entriesOf, isFile, isSamePath } from './files';

const holdsNoSources = /^(bin|obj|node_modules|\..*)$/;

// The current folder may be a home folder or the root. The search is breadth-first, so it sees the nearest folders.
const foldersToSearch = 20_000;

/** Decompiled files are not on disk. The debugger recognises their paths in any session. */
export const isDecompiled = (file: string): boolean => file.startsWith('/decompiled/');

/** The file is a path, or else the end of just one path in the first folder that has any. */
export function findSource(file: string, folders: string[]): string | undefined {
  if (isDecompiled(file)) return path.posix.normalize(file);
  if (isFile(file)) return path.resolve(file);
  if (path.isAbsolute(file)) throw sourceNotFound(path.basename(file), [path.dirname(file)]);
  for (const folder of folders) {
    if (isFile(path.join(folder, file))) return path.join(folder, file);
    const [match, ...others] = filesEndingIn(path.sep + path.normalize(file), folder);
    if (match === undefined) continue;
    if (others.length === 0) return match;
    throw ambiguousSource(file, [match, ...others].map((found) => path.relative('', found)).sort());
  }
  return undefined;
}

function filesEndingIn(suffix: string, root: string): string[] {
  // The first test is only much faster.
  const fits = (end: string): boolean => end.toLowerCase() === suffix.toLowerCase() && isSamePath(end, suffix);
  const folders = [root];
  const matches: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const entryPath = path.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (fits(entryPath.slice(-suffix.length))) matches.push(entryPath);
      } else if (!holdsNoSources.test(entry.name) && folders.length < foldersToSearch) {
        folders.push(entryPath);
      }
    }
  }
  return matches;
}
