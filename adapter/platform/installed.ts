// Where this machine keeps builds of .NET.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Paths } from './paths';

/** The paths of a folder's entries. None if it cannot be read. */
export function versionsIn(...parts: string[]): string[] {
  const folder = path.join(...parts);
  try {
    return readdirSync(folder).map((version) => path.join(folder, version));
  } catch {
    return [];
  }
}

export const nugetPackages = (): string => process.env.NUGET_PACKAGES || path.join(homedir(), '.nuget', 'packages');

export function dotnetRoots(paths: Paths): string[] {
  const commands = paths.dotnetCommands(process.env).filter((command) => existsSync(command));
  return [...new Set(commands.map((command) => path.dirname(realpathSync(command))))];
}

/** The `runtimes/IDENTIFIER` folder of each of a framework's runtime packs, from which programs are published. */
export function runtimePacks(paths: Paths, framework: string, identifier: string): string[] {
  const pack = `${framework}.Runtime.${identifier}`;
  return [
    ...versionsIn(nugetPackages(), pack.toLowerCase()),
    ...dotnetRoots(paths).flatMap((root) => versionsIn(root, 'packs', pack)),
  ].map((folder) => path.join(folder, 'runtimes', identifier));
}

export const sharedFrameworks = (paths: Paths, framework: string): string[] =>
  dotnetRoots(paths).flatMap((root) => versionsIn(root, 'shared', framework));

/** Those that have a runtime's native libraries. */
export const runtimeFolders = (paths: Paths, identifier: string): string[] => [
  ...sharedFrameworks(paths, 'Microsoft.NETCore.App'),
  ...runtimePacks(paths, 'Microsoft.NETCore.App', identifier).map((pack) => path.join(pack, 'native')),
];
