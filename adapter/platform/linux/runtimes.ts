import { debuggingLibraryUnusable } from '../../errors/runtime';
import type { RuntimeEndpoint, Runtimes } from '../runtimes';
import { linuxAddon } from './addon';
import { findDataAccess } from './data-access';
import { debuggerPortOf, removeLeftovers } from './debugger-port';
import { executableKind, staticsOf } from './elf';
import { findRuntime, hasRuntime } from './find-runtime';
import { libraries } from './libraries';
import { majorVersionIn } from './runtime-version';

const processAttach = 1;

function loadDebuggingLibrary(file: string, { temporaryFolder }: RuntimeEndpoint): (name: string) => number {
  const addon = linuxAddon();
  // The library looks for the runtime's pipes in its own temporary folder.
  addon.setEnvironment('TMPDIR', temporaryFolder);
  let library: number;
  try {
    library = addon.openLibrary(file);
  } catch (error) {
    throw debuggingLibraryUnusable(file, error instanceof Error ? error.message : String(error));
  }
  const exported = (name: string): number => {
    const address = addon.findExport(library, name);
    if (address === 0) throw debuggingLibraryUnusable(file, `it does not export ${name}`);
    return address;
  };
  // The library expects to be started as on Windows, and crashes at the first call otherwise.
  addon.callFunction(exported('DllMain'), library, processAttach, 0);
  return exported;
}

export const runtimes: Runtimes = {
  libraries,
  executableKind,
  majorVersionIn,
  isLoadedIn: hasRuntime,
  find: findRuntime,
  debuggerPortOf,
  removeLeftovers,
  dataSections: (read, base) => staticsOf(read, base, 'initialised'),
  loadDebuggingLibrary,
  findDataAccess,
};
