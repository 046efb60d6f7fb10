import { openDebuggingLibrary } from '../debugging-library';
import type { RuntimeEndpoint, Runtimes } from '../runtimes';
import { linuxAddon } from './addon';
import { findDataAccess } from './data-access';
import { debuggerPortOf, removeLeftovers } from './debugger-port';
import { executableKind, staticsOf } from './elf';
import { findRuntime, hasRuntime } from './find-runtime';
import { identifier, libraries } from './libraries';
import { majorVersionIn } from './runtime-version';

const processAttach = 1;

function loadDebuggingLibrary(file: string, endpoint?: RuntimeEndpoint): (name: string) => number {
  const addon = linuxAddon();
  // The library looks for the runtime's pipes in its own temporary folder.
  if (endpoint) addon.setEnvironment('TMPDIR', endpoint.temporaryFolder);
  const { library, exported } = openDebuggingLibrary(file);
  // The library expects to be started as on Windows, and crashes at the first call otherwise.
  addon.callFunction(exported('DllMain'), library, processAttach, 0);
  return exported;
}

export const runtimes: Runtimes = {
  libraries,
  identifier,
  endsWithDebugger: false,
  hasComInterop: false,
  needlessAssumptions: [],
  executableKind,
  majorVersionIn,
  isLoadedIn: hasRuntime,
  find: findRuntime,
  debuggerPortOf,
  removeLeftovers,
  dataSections: (read, base) => staticsOf(read, base, 'initialised'),
  zeroedSections: (read, base) => staticsOf(read, base, 'zeroed'),
  loadDebuggingLibrary,
  findDataAccess,
};
