/**
 * How the SDK starts a project: by `RunCommand`, `RunArguments` and `RunWorkingDirectory`, once `ComputeRunArguments`
 * has run.
 */
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { executableMissing } from '../../errors/launch';
import { projectIsLibrary } from '../../errors/projects';
import { platform } from '../../platform';
import { splitCommandLine } from '../command-line';
import { findDotnet } from '../dotnet';
import type { EnvironmentChanges } from '../environment';
import { existingFolder, resolvePath } from '../files';
import { findExecutable, isDotnetHost, isForeign } from '../program';
import type { BuiltProject } from './build';

interface RunCommand {
  /** The program to name in messages: the project's assembly, unless the project starts another program. */
  program: string;
  executable: string;
  /** The arguments that lead the executable to the program, as in `dotnet exec App.dll`. */
  leading: string[];
  /** Those that the program itself gets. */
  args: string[];
}

export function runCommandOf({ file, properties }: BuiltProject, variables: EnvironmentChanges): RunCommand {
  const { RunCommand: command, RunArguments, TargetPath } = properties;
  if (!command) throw projectIsLibrary(file);
  const home = path.dirname(file);
  const executable = findExecutable(command, [home], variables);
  if (!executable) throw executableMissing(command, `RunCommand in ${file}`);

  const words = splitCommandLine(RunArguments, `RunArguments in ${file}`);
  const appHost = TargetPath.replace(/\.dll$/, '');
  if (executable === appHost || executable === `${appHost}.exe`) {
    // A `RuntimeIdentifier` for another system gives an app host that cannot run here, and an assembly that can.
    return {
      program: TargetPath,
      executable: isForeign(executable) ? TargetPath : executable,
      leading: [],
      args: words,
    };
  }
  const isDotnet = isDotnetHost(executable);
  const end = words.findIndex((word) => [TargetPath, appHost].includes(word) || (isDotnet && /\.dll$/i.test(word))) + 1;
  const program = (isDotnet && words[end - 1]) || executable;
  return { program, executable, leading: words.slice(0, end), args: words.slice(end) };
}

export function runFolderOf({ file, properties: { RunWorkingDirectory: folder } }: BuiltProject): string | undefined {
  return folder ? existingFolder(resolvePath(path.dirname(file), folder), `RunWorkingDirectory in ${file}`) : undefined;
}

/**
 * An app host does not look along `PATH` for its runtime, so the SDK tells it of its own installation. Launch keys that
 * lead to another `dotnet` choose that one.
 */
export function hostVariables({ properties }: BuiltProject, variables: EnvironmentChanges): EnvironmentChanges {
  const chosen = findDotnet(variables);
  const isAnother = chosen !== findDotnet();
  const { dotnetRootVariable } = platform.paths;
  if (!isAnother && process.env[dotnetRootVariable]) return {};
  // What `PATH` leads to may be a version manager's script, far from the installation.
  return { [dotnetRootVariable]: path.dirname((!isAnother && properties.DOTNET_HOST_PATH) || realpathSync(chosen)) };
}
