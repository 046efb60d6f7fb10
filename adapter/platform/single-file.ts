// A self-contained single-file program has the runtime linked in. It only records which build of the debugging
// libraries goes with that, so they have to be looked for.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runtimeLibrariesMissing } from '../errors/attach';
import { runtimeFolders } from './installed';
import type { Paths } from './paths';
import type { Runtimes } from './runtimes';

/** The exported `DotNetRuntimeInfo`. An id is a length and that many bytes. */
const runtimeInfo = {
  signature: 'DotNetRuntimeInfo\0\0\0',
  format: 20,
  dataAccessId: 48,
  debuggingLibraryId: 72,
  version: 96,
  size: 108,
};

export interface LinkedRuntime {
  libraryId: Buffer;
  dataAccessId: Buffer;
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
  if (!executable || start < 0 || start + runtimeInfo.size > executable.length) return undefined;
  const idAt = (at: number): Buffer =>
    executable.subarray(start + at + 1, start + at + 1 + executable.readUInt8(start + at));
  const hasVersion = executable.readInt32LE(start + runtimeInfo.format) >= 2;
  const versionPart = (index: number): number => executable.readInt32LE(start + runtimeInfo.version + index * 4);
  return {
    libraryId: idAt(runtimeInfo.debuggingLibraryId),
    dataAccessId: idAt(runtimeInfo.dataAccessId),
    version: hasVersion ? [0, 1, 2].map(versionPart).join('.') : undefined,
  };
}

/** Looks beside the program first. Throws if they are nowhere to be found. */
export function libraryFolderFor(
  program: string,
  { libraryId, version }: LinkedRuntime,
  search: LibrarySearch,
): string {
  const { debugging, dataAccess } = search.libraries;
  const found = [path.dirname(program), ...runtimeFolders(search.paths, search.runtimeIdentifier)].find((folder) => {
    const isComplete = [debugging, dataAccess].every((name) => existsSync(path.join(folder, name)));
    return isComplete && libraryId.length > 0 && search.hasId(readFileSync(path.join(folder, debugging)), libraryId);
  });
  if (!found) throw runtimeLibrariesMissing(program, version, [debugging, dataAccess]);
  return found;
}
