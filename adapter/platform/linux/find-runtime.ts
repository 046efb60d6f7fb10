// Finds the runtime in a process, and the debugging libraries of its build. They lie beside libcoreclr.so.
import path from 'node:path';
import { noRuntimeInProcess } from '../../errors/runtime';
import type { Address } from '../memory';
import type { LoadedRuntime } from '../runtimes';
import { libraryFolderFor, type LibrarySearch, linkedRuntimeIn } from '../single-file';
import { identifier, libraries } from './libraries';
import { paths } from './paths';
import { executableImageOf, executableOf, memoryMapOf } from './procfs';

const search: LibrarySearch = {
  paths,
  libraries,
  runtimeIdentifier: identifier,
  hasId: (library, buildId) => library.includes(buildId),
};

export function findRuntime(pid: number): LoadedRuntime {
  const modules = modulesOf(pid);
  const shared = modules.find(({ file }) => path.basename(file) === libraries.runtime);
  if (shared) return { base: shared.base, libraryFolder: path.dirname(shared.file) };

  const executable = executableOf(pid);
  const host = modules.find(({ file }) => file === executable);
  const build = linkedRuntimeIn(executableImageOf(pid));
  if (!host || !build) throw noRuntimeInProcess(pid);
  return { base: host.base, libraryFolder: libraryFolderFor(host.file, build, search) };
}

export function hasRuntime(pid: number): boolean {
  return memoryMapOf(pid).includes(`/${libraries.runtime}`) || linkedRuntimeIn(executableImageOf(pid)) !== undefined;
}

/** Each file is listed first at its lowest address. A bundle's assemblies are mapped from the executable as well. */
function modulesOf(pid: number): { base: Address; file: string }[] {
  const mappings = memoryMapOf(pid).matchAll(/^([0-9a-f]+)-\S+ \S+ 0+ \S+ \S+ +(\/.*)$/gm);
  return [...mappings].map(([, base = '', file = '']) => ({ base: parseInt(base, 16) as Address, file }));
}
