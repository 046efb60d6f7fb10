import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as errors from '../errors/launch';
import { platform } from '../platform';
import { findDotnet } from './dotnet';
import { type EnvironmentChanges, variable } from './environment';
import { isExecutable, isFile, isFolder, resolvePath } from './files';
import { programKind } from './program-kind';

const isDotnet = (command: string): boolean => /^dotnet(\.exe)?$/.test(command);

/** Whether the file is `dotnet` itself, which runs the assembly that its arguments name. */
export const isDotnetHost = (file: string): boolean => isDotnet(path.basename(file).toLowerCase());

/** The full path of `program`, which may be relative to the working folder or to the adapter's, or be plain `dotnet`. */
export function locateProgram(program: string, cwd: string | undefined, variables: EnvironmentChanges): string {
  if (isDotnet(program)) return findDotnet(variables);
  const file = path.resolve(cwd ?? '', program);
  const found = [file, path.resolve(program)].flatMap((each) => platform.paths.executableNames(each)).find(isFile);
  if (found) return found;
  throw isFolder(file) ? errors.programIsFolder(file) : errors.programMissing(file);
}

/** The file that a project or a profile means by `name`: under one of these folders, or along `PATH`. */
export function findExecutable(name: string, folders: string[], variables: EnvironmentChanges): string | undefined {
  // The SDK runs inside `dotnet`, and so finds that before any other.
  if (isDotnet(name)) return findDotnet(variables);
  const searched = /[/\\]/.test(name)
    ? []
    : (variable(variables, 'PATH') ?? process.env.PATH ?? '').split(path.delimiter);
  const places = [...folders, ...searched.filter((folder) => path.isAbsolute(folder))];
  return places.flatMap((folder) => platform.paths.executableNames(resolvePath(folder, name))).find(isFile);
}

export const isForeign = (file: string): boolean => programKind(readProgram(file)).kind === 'foreign';

/**
 * A project may run anything, as the SDK lets it. A script or a tool such as `env` can be debugged once it has `exec`ed
 * .NET.
 */
export function commandOfProject(
  executable: string,
  args: string[],
  variables: EnvironmentChanges,
  debugging: boolean,
): { argv: string[]; isWrapper: boolean } {
  const found = programKind(readProgram(executable));
  const isWrapper = isExecutable(executable) && found.kind === 'foreign' && !found.isDotnet;
  return { argv: [...(isWrapper ? [executable] : commandFor(executable, variables, debugging)), ...args], isWrapper };
}

/** The start of the command line that runs `program`. What cannot be run, or cannot be debugged, is refused. */
export function commandFor(program: string, variables: EnvironmentChanges, debugging: boolean): string[] {
  if (/\.(cs|(cs|fs|vb)proj|sln[xf]?)$/i.test(program)) throw errors.programIsSource(program);
  const found = programKind(readProgram(program));
  switch (found.kind) {
    case 'foreign':
      throw (found.isDotnet ? errors.programUnsupported : errors.notDotnet)(program, found.nature);
    case 'library':
      throw errors.classLibrary(program);
    case 'assembly':
      requireRuntimeConfig(program, found.usesMscorlib);
      return [findDotnet(variables), program];
    case 'nativeAot':
    case 'host':
      if (found.kind === 'nativeAot' && debugging) throw errors.nativeAot(program);
      if (!isExecutable(program)) throw errors.notExecutable(program);
      return [program];
  }
}

function readProgram(program: string): Buffer {
  try {
    return readFileSync(program);
  } catch (error) {
    throw errors.programUnreadable(program, error as Error);
  }
}

function requireRuntimeConfig(assembly: string, usesMscorlib: boolean): void {
  const { dir, name } = path.parse(assembly);
  const runtimeConfig = `${name}.runtimeconfig.json`;
  if (isFile(path.join(dir, runtimeConfig))) return;
  if (usesMscorlib) throw errors.programUnsupported(assembly, 'a .NET Framework program');
  throw errors.runtimeConfigMissing(assembly, runtimeConfig);
}
