import fs from 'node:fs';
import path from 'node:path';
import { targetMissing } from '../errors/cli';
import { entriesOf } from './files';
import type { Configuration } from './protocol';

const projectFile = /\.(cs|fs|vb)proj$/i;
const solutionFile = /\.sln[xf]?$/i;

/** What the user asked to run. */
interface Target {
  /** `project` or `program`. */
  launchKeys: Configuration;
  /** Where its sources are likely to be, the likeliest first. */
  sourceFolders: string[];
}

export function findTarget(name: string): Target {
  const file = path.resolve(name);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) throw targetMissing(name);
  const folder = stats.isDirectory() ? file : path.dirname(file);
  const needsBuild = stats.isDirectory() || [projectFile, solutionFile, /\.cs$/i].some((kind) => kind.test(file));
  const projectFolder = needsBuild ? folder : (nearestWith(projectFile, folder) ?? folder);
  return {
    launchKeys: { [needsBuild ? 'project' : 'program']: file },
    sourceFolders: [...new Set([projectFolder, nearestWith(solutionFile, folder) ?? projectFolder, process.cwd()])],
  };
}

function filesOfKind(kind: RegExp, folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && kind.test(entry.name))
    .map(({ name }) => path.join(folder, name));
}

function nearestWith(kind: RegExp, folder: string): string | undefined {
  if (filesOfKind(kind, folder).length > 0) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : nearestWith(kind, parent);
}
