import fs from 'node:fs';
import path from 'node:path';
import { entriesOf } from '../../client/files';
import { targetMissing } from '../../errors/cli';
import { notRestored, unreadableAssets } from '../../errors/symbols';

export interface Package {
  /** Such as `Serilog/4.2.0`. */
  name: string;
  dlls: string[];
}

/** The parts of project.assets.json that are read here. */
interface Assets {
  targets: Record<string, Record<string, { type: string; runtime?: Record<string, unknown> }>>;
  libraries: Record<string, { path: string }>;
  packageFolders: Record<string, unknown>;
}

/** The packages that a project runs with, or all the projects under a folder. Those without a dll are left out. */
export function packagesOf(target: string): Package[] {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats) throw targetMissing(target);
  const files = assetFilesUnder(path.resolve(stats.isDirectory() ? target : path.dirname(target)));
  if (files.length === 0) throw notRestored(target);
  const byName = new Map(files.flatMap(packagesIn).map((found) => [found.name, found]));
  return [...byName.values()].sort((one, other) => one.name.localeCompare(other.name));
}

function assetFilesUnder(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const location = path.join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|bin$|node_modules$)/.test(entry.name) ? [] : assetFilesUnder(location);
    return entry.name === 'project.assets.json' ? [location] : [];
  });
}

function packagesIn(file: string): Package[] {
  try {
    const { targets, libraries, packageFolders } = JSON.parse(fs.readFileSync(file, 'utf8')) as Assets;
    const entries = Object.values(targets).flatMap((target) => Object.entries(target));
    return entries.flatMap(([name, { type, runtime = {} }]) => {
      const copies = Object.keys(packageFolders).map((folder) => path.join(folder, libraries[name]?.path ?? ''));
      const folder = copies.find((copy) => fs.existsSync(copy)) ?? copies[0] ?? '';
      const dlls = Object.keys(runtime).filter((asset) => asset.endsWith('.dll'));
      return type === 'package' && dlls.length > 0 ? [{ name, dlls: dlls.map((dll) => path.join(folder, dll)) }] : [];
    });
  } catch {
    throw unreadableAssets(file);
  }
}
