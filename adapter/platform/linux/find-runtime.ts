/**
 * Finds the runtime in a process, and the debugging libraries of its build. They lie beside libcoreclr.so, except in a
 * self-contained single-file program: that has the runtime linked in, and only records the build ids of the libraries.
 */
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { runtimeLibrariesMissing } from '../../errors/attach';
import { noRuntimeInProcess } from '../../errors/runtime';
import type { Address } from '../memory';
import type { LoadedRuntime } from '../runtimes';
import { libraries } from './libraries';
import { paths } from './paths';
import { executableImageOf, executableOf, memoryMapOf } from './procfs';

/** The exported `DotNetRuntimeInfo`. An id is a length and that many bytes. */
const runtimeInfo = { signature: 'DotNetRuntimeInfo\0\0\0', format: 20, debuggingLibraryId: 72, version: 96 };
const runtimeIdentifier = `linux-${process.arch}`;
const runtimePack = `Microsoft.NETCore.App.Runtime.${runtimeIdentifier}`;

export function findRuntime(pid: number): LoadedRuntime {
  const modules = modulesOf(pid);
  const shared = modules.find(({ file }) => path.basename(file) === libraries.runtime);
  if (shared) return { base: shared.base, libraryFolder: path.dirname(shared.file) };

  const executable = executableOf(pid);
  const host = modules.find(({ file }) => file === executable);
  const build = linkedRuntimeOf(pid);
  if (!host || !build) throw noRuntimeInProcess(pid);
  const libraryFolder = candidateFolders(host.file).find((folder) => holdsBuild(folder, build.libraryId));
  if (!libraryFolder)
    throw runtimeLibrariesMissing(host.file, build.version, [libraries.debugging, libraries.dataAccess]);
  return { base: host.base, libraryFolder };
}

export function hasRuntime(pid: number): boolean {
  return memoryMapOf(pid).includes(`/${libraries.runtime}`) || linkedRuntimeOf(pid) !== undefined;
}

/** Each file is listed first at its lowest address. A bundle's assemblies are mapped from the executable as well. */
function modulesOf(pid: number): { base: Address; file: string }[] {
  const mappings = memoryMapOf(pid).matchAll(/^([0-9a-f]+)-\S+ \S+ 0+ \S+ \S+ +(\/.*)$/gm);
  return [...mappings].map(([, base = '', file = '']) => ({ base: parseInt(base, 16) as Address, file }));
}

function linkedRuntimeOf(pid: number): { libraryId: Buffer; version: string | undefined } | undefined {
  const image = executableImageOf(pid);
  const start = image?.indexOf(runtimeInfo.signature) ?? -1;
  if (!image || start < 0) return undefined;
  const id = start + runtimeInfo.debuggingLibraryId;
  const hasVersion = image.readInt32LE(start + runtimeInfo.format) >= 2;
  const versionPart = (index: number): number => image.readInt32LE(start + runtimeInfo.version + index * 4);
  return {
    libraryId: image.subarray(id + 1, id + 1 + image.readUInt8(id)),
    version: hasVersion ? [0, 1, 2].map(versionPart).join('.') : undefined,
  };
}

/** Beside the program, in the installed runtimes, and in the runtime packs from which programs are published. */
function candidateFolders(program: string): string[] {
  const versionsIn = (...parts: string[]): string[] => {
    const folder = path.join(...parts);
    return existsSync(folder) ? readdirSync(folder).map((version) => path.join(folder, version)) : [];
  };
  const roots = paths
    .dotnetCommands(process.env)
    .filter((command) => existsSync(command))
    .map((command) => path.dirname(realpathSync(command)));
  const packages = process.env.NUGET_PACKAGES ?? path.join(homedir(), '.nuget', 'packages');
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

function holdsBuild(folder: string, libraryId: Buffer): boolean {
  const library = path.join(folder, libraries.debugging);
  const isComplete = existsSync(library) && existsSync(path.join(folder, libraries.dataAccess));
  return isComplete && libraryId.length > 0 && readFileSync(library).includes(libraryId);
}
