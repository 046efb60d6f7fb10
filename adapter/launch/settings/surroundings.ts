import path from 'node:path';
import { executableNotRunWarning, noSettingsFileWarning } from '../../errors/configuration';
import { splitCommandLine } from '../command-line';
import type { LaunchConfiguration } from '../configuration/keys';
import { type EnvironmentChanges, mergeVariables } from '../environment';
import { existingFolder, isFile } from '../files';
import { readEnvFile } from './env-file';
import { profileKinds, readLaunchProfile, type LaunchProfile } from './launch-profile';

/**
 * The start-up settings from the launch keys and the files that they name. The keys override the profile and the project.
 */
export interface Surroundings {
  cwd: string | undefined;
  args: string[];
  /** `env` over `envFile`. */
  env: EnvironmentChanges;
  profile: LaunchProfile | undefined;
}

/** `home` is the program or the project file. Without `cwd`, files are looked for from its folder. */
export function readSurroundings(
  configuration: LaunchConfiguration,
  home: string,
  say: (line: string, tone?: 'quiet') => void,
): Surroundings {
  const cwd = configuration.cwd ? existingFolder(path.resolve(configuration.cwd), '"cwd"') : undefined;
  const folder = cwd ?? path.dirname(home);
  const profile = findProfile(configuration, home, folder, say);
  const fromFile = configuration.envFile ? readEnvFile(resolveFile(configuration.envFile, folder), say) : {};
  const { args } = configuration;
  return {
    cwd,
    args: typeof args === 'string' ? splitCommandLine(args, '"args"') : args,
    env: mergeVariables(fromFile, configuration.env),
    profile,
  };
}

/** A path that the editor has not expanded is relative to the adapter's working folder. */
function resolveFile(file: string, cwd: string): string {
  const underCwd = path.resolve(cwd, file);
  return isFile(underCwd) || !isFile(file) ? underCwd : path.resolve(file);
}

function findProfile(
  { launchSettingsProfile: name, launchSettingsFilePath, project, test }: LaunchConfiguration,
  home: string,
  cwd: string,
  say: (line: string, tone?: 'quiet') => void,
): LaunchProfile | undefined {
  if (name === null || name === '') return undefined;
  const usualPlaces = project ? projectSettingsFiles(home) : [path.join(cwd, 'Properties', 'launchSettings.json')];
  const named = launchSettingsFilePath ? resolveFile(launchSettingsFilePath, cwd) : undefined;
  const file = named ?? usualPlaces.find(isFile);
  if (!file) {
    if (name) say(noSettingsFileWarning(name, usualPlaces[0] ?? ''));
    return undefined;
  }
  // "program" and "test" have said what to run.
  const mayRunAnother = project && !test;
  const profile = readLaunchProfile(file, name, say, mayRunAnother ? profileKinds : ['Project']);
  if (profile) say(`Using the profile "${profile.name}" of ${file}.`, 'quiet');
  if (profile?.executablePath && !mayRunAnother) say(executableNotRunWarning(profile.name, test ? 'test' : 'program'));
  return profile;
}

export function projectSettingsFiles(project: string): string[] {
  const { dir, name } = path.parse(project);
  const inFolder = (folder: string): string => path.join(dir, folder, 'launchSettings.json');
  return [inFolder('Properties'), inFolder('My Project'), path.join(dir, `${name}.run.json`)];
}
