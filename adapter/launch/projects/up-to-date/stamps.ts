import { readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { platform } from '../../../platform';
import { statOf } from '../../files';

/** Tells one state of a file from another. A program can set the time of the last write, but not that of the last change. */
export type Stamp = [size: number, modifiedMs: number, changedMs: number, inode: number] | 'missing' | 'unsettled';

export function stampOf(file: string): Stamp {
  const stats = statOf(file);
  return stats?.isFile() ? [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino] : 'missing';
}

export const isSameStamp = (one: Stamp, other: Stamp): boolean => String(one) === String(other);

/** MSBuild gives a copy the date of its original. */
export const isCopy = (copy: Stamp, original: Stamp): boolean =>
  Array.isArray(copy) && Array.isArray(original) && copy[0] === original[0] && Math.abs(copy[1] - original[1]) < 1;

/** A file system's clock lags by a tick, and some keep only every other second. */
export function hasChangedSince({ ctimeMs, mtimeMs }: Stats, startMs: number): boolean {
  const tickMs = ctimeMs % 10 === 0 && mtimeMs % 1000 === 0 ? 2000 : 20;
  return ctimeMs + tickMs >= startMs;
}

export type Kind = 'file' | 'folder' | '';

export function kindOf(place: string): Kind {
  const stats = statOf(place);
  return stats ? (stats.isDirectory() ? 'folder' : 'file') : '';
}

/** For the file system's errors, and those of damaged data. */
export function unlessFailing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const namesIn = (folder: string): string[] => unlessFailing(() => readdirSync(folder)) ?? [];

/** On Windows an editor and a terminal spell the same drive differently. */
export const folded = (file: string): string => platform.paths.foldCase(file);

export const isIn = (folder: string, file: string): boolean =>
  folder !== '' && folded(file).startsWith(folded(folder) + path.sep);
