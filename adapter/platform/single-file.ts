// A self-contained single-file program has the runtime linked in. It only records which build of the debugging
// libraries goes with that, so they have to be looked for.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { runtimeLibrariesMissing } from '../errors/attach';
import type { Paths } from './paths';
import type { Runtimes } from './runtimes';

/** The exported `DotNetRuntimeInfo`. An id is a length and that many bytes. */
const runtimeInfo = { signature: 'DotNetRuntimeInfo\0\0\0', format: 20, debuggingLibraryId: 72, version: 96 };

export interface LinkedRuntime {
  libraryId: Buffer;
  version: string | undefined;
}

export interface LibrarySearch {
  paths: Paths;
  libraries: Runtimes['libraries'];
  /** As NuGet names the platform, such as `win-x64`. */
  runtimeIdentifier: string;
  hasId(library: Buffer, id: Buffer): boolean;
}

export function linkedRuntimeIn(executable: Buffer | undefined): LinkedRuntime | undefined {
  const start = executable?.indexOf(runtimeInfo.signature) ?? -1;
  if (!executable || start < 0) return undefined;
  const id = start + runtimeInfo.debuggingLibraryId;
  const hasVersion = executable.readInt32LE(start + runtimeInfo.format) >= 2;
  const versionPart = (index: number): number => executable.readInt32LE(start + runtimeInfo.version + index * 4);
  return {
    libraryId: executable.subarray(id + 1, id + 1 + executable.readUInt8(id)),
    version: hasVersion ? [0, 1, 2].map(versionPart).join('.') : undefined,
  };
}

/** Throws if they are nowhere to be found. */
export function libraryFolderFor(
  program: string,
  { libraryId, version }: LinkedRuntime,
  search: LibrarySearch,
): string {
  const { debugging, dataAccess } = search.libraries;
  const found = candidateFolders(program, search).find((folder) => {
    const isComplete = [debugging, dataAccess].every((name) => existsSync(path.join(folder, name)));
    return isComplete && libraryId.length > 0 && search.hasId(readFileSync(path.join(folder, debugging)), libraryId);
  });
  if (!found) throw runtimeLibrariesMissing(program, version, [debugging, dataAccess]);
  return found;
}

/** Beside the program, in the installed runtimes, and in the runtime packs from which programs are published. */
function candidateFolders(program: string, { paths, runtimeIdentifier }: LibrarySearch): string[] {
  const versionsIn = (...parts: string[]): string[] => {
    const folder = path.join(...parts);
    return existsSync(folder) ? readdirSync(folder).map((version) => path.join(folder, version)) : [];
  };
  const roots = paths
    .dotnetCommands(process.env)
    .filter((command) => existsSync(command))
    .map((command) => path.dirname(realpathSync(command)));
  const packages = process.env.NUGET_PACKAGES ?? path.join(homedir(), '.nuget', 'packages');
  const runtimePack = `Microsoft.NETCore.App.Runtime.${runtimeIdentifier}`;
  const packs = [
    ...versionsIn(packages, runtimePack.toLowerCase()),
    ...roots.flatMap((root) => versionsIn(root, 'packs', runtimePack)),
  ];
  return [
    path.dirname(program),
    ...roots.flatMap((root) => versionsIn(root, 'shared', 'Microsoft.NETCore.App')),
    ...packs.map((pack) => path.join(pack, 'runtimes', runtimeIdentifier, 'native')),
  ];
}
