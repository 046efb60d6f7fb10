import { readFileSync } from 'node:fs';
import path from 'node:path';
import { openDebuggingLibrary } from '../debugging-library';
import type { Runtimes } from '../runtimes';
import { beforeDetach } from './before-detach';
import { findDataAccess } from './data-access';
import { debuggerPortOf } from './debugger-port';
import { findRuntime, hasRuntime, identifier, libraries } from './find-runtime';
import { dataSections, executableKind, majorFileVersionOf } from './pe';
import { removeVariable } from './process-parameters';

export const runtimes: Runtimes = {
  libraries,
  identifier,
  endsWithDebugger: true,
  hasComInterop: true,
  // These are about the pipes, signals and memory maps of the runtime's layer for Unix.
  needlessAssumptions: ['transport', 'remappedBlock', 'loopingThreads', 'libraryFaults', 'stuckOverflow'],
  // The first method whose code cannot reach a target with 32 bits is compiled again. .NET 10 and 11 crash as they bind a
  // breakpoint in the discarded body. Windows loads assemblies anywhere, so the JIT is told not to count on such reach.
  startupSettings: { variables: { DOTNET_JitEnableOptionalRelocs: '0' }, takeBack: removeVariable },
  targetPlatform: 'windows',
  executableKind,
  majorVersionIn: (folder) => majorFileVersionOf(readFileSync(path.join(folder, libraries.debugging))),
  isLoadedIn: hasRuntime,
  find: findRuntime,
  debuggerPortOf,
  // Named pipes and events go with their process.
  removeLeftovers: () => undefined,
  dataSections,
  zeroedSections: dataSections,
  loadDebuggingLibrary: (file) => openDebuggingLibrary(file).exported,
  beforeDetach,
  findDataAccess,
};
