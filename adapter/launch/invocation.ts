/**
 * Decides what is started: launch keys override the profile, which overrides the project. Each means what it does to
 * `dotnet run`.
 */
import path from 'node:path';
import { executableMissing } from '../errors/launch';
import { argumentsReplacedWarning, profileArgumentsUnusedWarning } from '../errors/projects';
import type { LaunchConfiguration } from './configuration/keys';
import { type EnvironmentChanges, mergeVariables } from './environment';
import { existingFolder, isFolder, resolvePath } from './files';
import { commandFor, commandOfProject, findExecutable } from './program';
import type { BuiltProject } from './projects/build';
import { hostVariables, runCommandOf, runFolderOf } from './projects/run-command';
import type { LaunchProfile } from './settings/launch-profile';
import type { Surroundings } from './settings/surroundings';
import type { Invocation } from './start-process';

type PropertyValues = Readonly<Record<string, string>>;

export function invokeProgram(
  program: string,
  surroundings: Surroundings,
  { noDebug }: LaunchConfiguration,
): Invocation {
  const { cwd, args, profile } = surroundings;
  const env = environmentOf(surroundings);
  // With no project to ask, its folder is known by where the profiles lie.
  const home = profile && path.dirname(profile.file).replace(/[\\/](Properties|My Project)$/, '');
  const ofProfile = () =>
    home && profileFolder(profile, home, { ProjectDir: home + path.sep, MSBuildProjectDirectory: home });
  return {
    program,
    argv: [...commandFor(program, env, !noDebug), ...(args.length > 0 ? args : (profile?.args ?? []))],
    cwd: cwd ?? ofProfile() ?? path.dirname(program),
    env,
  };
}

export function invokeProject(
  built: BuiltProject,
  surroundings: Surroundings,
  { noDebug, defaultCwd }: LaunchConfiguration,
  say: (line: string) => void,
): Invocation {
  const { profile } = surroundings;
  const home = path.dirname(built.file);
  const ownFolder = surroundings.cwd ?? (profile && profileFolder(profile, home, built.properties));

  if (profile?.executablePath) {
    const cwd = ownFolder ?? home;
    const env = environmentOf(surroundings);
    const name = expandProperties(profile.executablePath, built.properties);
    const program = findExecutable(name, [home, cwd], env);
    if (!program) throw executableMissing(name, `"executablePath" in ${profile.file}`);
    const ofProfile = profile.args.map((argument) => expandProperties(argument, built.properties));
    const args = surroundings.args.length > 0 ? surroundings.args : ofProfile;
    return { program, ...commandOfProject(program, args, env, !noDebug), cwd, env };
  }

  const env = mergeVariables(hostVariables(built, surroundings.env), environmentOf(surroundings));
  const { program, executable, leading, args: ofProject } = runCommandOf(built, surroundings.env);
  let args = surroundings.args;
  if (args.length > 0) {
    if (ofProject.length > 0) say(argumentsReplacedWarning(built.file));
  } else if (leading.length + ofProject.length > 0) {
    args = ofProject;
    if (profile?.args.length) say(profileArgumentsUnusedWarning(profile.name));
  } else {
    args = profile?.args ?? [];
  }
  const cwd = ownFolder ?? runFolderOf(built) ?? existingFolder(path.resolve(defaultCwd || home), '"defaultCwd"');
  return { program, ...commandOfProject(executable, [...leading, ...args], env, !noDebug), cwd, env };
}

function environmentOf({ profile, env }: Surroundings): EnvironmentChanges {
  return mergeVariables(profile && { DOTNET_LAUNCH_PROFILE: profile.name }, profile?.env, env);
}

/**
 * Visual Studio resolves `workingDirectory` against the project's folder. The SDK heeds it only in an `Executable` profile,
 * and resolves it against the settings file, so there that is tried first.
 */
function profileFolder(profile: LaunchProfile, home: string, properties: PropertyValues): string | undefined {
  if (!profile.workingDirectory) return undefined;
  const folder = expandProperties(profile.workingDirectory, properties);
  const ofSdk = resolvePath(path.dirname(profile.file), folder);
  if (profile.executablePath && isFolder(ofSdk)) return ofSdk;
  return existingFolder(resolvePath(home, folder), `"workingDirectory" in ${profile.file}`);
}

const propertyReference = /\$\((\w+)\)/g;

/** The MSBuild properties that a profile refers to as `$(Name)`, where Visual Studio would fill them in. */
export function propertiesNamedIn({ executablePath, workingDirectory, args }: LaunchProfile): string[] {
  const texts = [workingDirectory, executablePath, ...(executablePath ? args : [])];
  return [...texts.join(' ').matchAll(propertyReference)].map(([, name = '']) => name);
}

/** A property with no value stays unexpanded, so that it shows in the error about the path. */
function expandProperties(text: string, properties: PropertyValues): string {
  const values = new Map(Object.entries(properties).map(([name, value]) => [name.toLowerCase(), value]));
  return text.replace(propertyReference, (reference, name: string) => values.get(name.toLowerCase()) || reference);
}
