import path from 'node:path';
import { workingFolderMissing } from '../../errors/launch';
import { splitCommandLine } from '../command-line';
import type { LaunchConfiguration } from '../configuration/keys';
import type { EnvironmentChanges } from '../environment';
import { isFile, isFolder } from '../files';
import { readEnvFile } from './env-file';
import { readLaunchProfile, type LaunchProfile } from './launch-profile';

/** What a program is started with, from the configuration and the files that it names. */
export interface Surroundings {
  cwd: string;
  args: string[];
  env: EnvironmentChanges;
  profile: LaunchProfile | undefined;
}

/** `home` is the program or the project file, whose folder is the default for all the rest. */
export function readSurroundings(
  configuration: LaunchConfiguration,
  home: string,
  say: (line: string) => void,
): Surroundings {
  const cwd = path.resolve(configuration.cwd || path.dirname(home));
  if (!isFolder(cwd)) throw workingFolderMissing(cwd);

  const profile = findProfile(configuration, home, cwd, say);
  const fromFile = configuration.envFile ? readEnvFile(resolveFile(configuration.envFile, cwd), say) : {};
  const { args } = configuration;
  const ownArgs = typeof args === 'string' ? splitCommandLine(args, '"args"') : args;
  return {
    cwd,
    args: ownArgs.length > 0 ? ownArgs : (profile?.args ?? []),
    env: { ...profile?.env, ...fromFile, ...configuration.env },
    profile,
  };
}

/** An editor that does not expand paths means them from where it started the adapter. */
function resolveFile(file: string, cwd: string): string {
  const underCwd = path.resolve(cwd, file);
  return isFile(underCwd) || !isFile(file) ? underCwd : path.resolve(file);
}

function findProfile(
  { launchSettingsProfile: name, launchSettingsFilePath, project }: LaunchConfiguration,
  home: string,
  cwd: string,
  say: (line: string) => void,
): LaunchProfile | undefined {
  if (name === null || name === '') return undefined;
  const usualPlaces = project ? projectSettingsFiles(home) : [path.join(cwd, 'Properties', 'launchSettings.json')];
  const named = launchSettingsFilePath ? resolveFile(launchSettingsFilePath, cwd) : undefined;
  // A profile that is asked for by name must exist, so then the usual file is read even if it is not there.
  const file = named ?? usualPlaces.find(isFile) ?? (name && usualPlaces[0]);
  if (!file) return undefined;
  const profile = readLaunchProfile(file, name, say);
  if (profile) say(`Using the profile "${profile.name}" of ${file}.`);
  return profile;
}

export function projectSettingsFiles(project: string): string[] {
  const { dir, name } = path.parse(project);
  const inFolder = (folder: string): string => path.join(dir, folder, 'launchSettings.json');
  return [inFolder('Properties'), inFolder('My Project'), path.join(dir, `${name}.run.json`)];
}
