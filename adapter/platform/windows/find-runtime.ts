// Finds the runtime in a process, and the debugging libraries of its build. They lie beside coreclr.dll.
import path from 'node:path';
import { noRuntimeInProcess } from '../../errors/runtime';
import { type Address, wordIn } from '../memory';
import type { LoadedRuntime } from '../runtimes';
import { libraryFolderFor, linkedRuntimeIn } from '../single-file';
import { paths } from './paths';
import { hasId } from './pe';
import { longestPath, processes } from './processes';
import { Access, kernel32, resultOf, withProcess } from './win32';

export const libraries = { runtime: 'coreclr.dll', debugging: 'mscordbi.dll', dataAccess: 'mscordaccore.dll' } as const;

export const identifier = 'win-x64';

const mostModules = 4096;
/** The list can change under the reader while another thread loads a library. */
const attempts = 10;

export interface NativeModule {
  base: Address;
  file: string;
}

/** The executable comes first. Empty for a process that has not begun to run, or that this user may not look into. */
export function modulesOf(pid: number): NativeModule[] {
  const listed = withProcess(pid, Access.read, (process) => {
    const [bases, name] = [Buffer.alloc(8 * mostModules), Buffer.alloc(2 * longestPath)];
    let size: number | undefined;
    for (let attempt = 0; size === undefined && attempt < attempts; attempt++) {
      size = resultOf(kernel32.K32EnumProcessModules, process, bases, bases.length);
    }
    return Array.from({ length: Math.min((size ?? 0) / 8, mostModules) }, (_, index) => {
      const base = wordIn(bases, 8 * index) as Address;
      return {
        base,
        file: name.toString('utf16le', 0, 2 * kernel32.K32GetModuleFileNameExW(process, base, name, longestPath)),
      };
    });
  });
  return listed ?? [];
}

export const moduleNamed = (modules: NativeModule[], name: string): NativeModule | undefined =>
  modules.find(({ file }) => path.basename(file).toLowerCase() === name);

export function findRuntime(pid: number): LoadedRuntime {
  const modules = modulesOf(pid);
  const shared = moduleNamed(modules, libraries.runtime);
  if (shared) return { base: shared.base, libraryFolder: path.dirname(shared.file) };

  const [host] = modules;
  const build = linkedRuntimeIn(processes.executableImageOf(pid));
  if (!host || !build) throw noRuntimeInProcess(pid);
  const search = { paths, libraries, runtimeIdentifier: identifier, hasId };
  return { base: host.base, libraryFolder: libraryFolderFor(host.file, build, search) };
}

export const hasRuntime = (pid: number): boolean =>
  moduleNamed(modulesOf(pid), libraries.runtime) !== undefined ||
  linkedRuntimeIn(processes.executableImageOf(pid)) !== undefined;
