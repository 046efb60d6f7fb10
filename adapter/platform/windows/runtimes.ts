import { readFileSync } from 'node:fs';
import path from 'node:path';
import { openDebuggingLibrary } from '../debugging-library';
import type { Runtimes } from '../runtimes';
import { beforeDetach } from './before-detach';
import { findDataAccess } from './data-access';
import { debuggerPortOf } from './debugger-port';
import { findRuntime, hasRuntime, libraries } from './find-runtime';
import { dataSections, executableKind, majorFileVersionOf } from './pe';

export const runtimes: Runtimes = {
  libraries,
  endsWithDebugger: true,
  // These are about the pipes, signals and memory maps of the runtime's layer for Unix.
  needlessAssumptions: ['transport', 'remappedBlock', 'loopingThreads', 'libraryFaults', 'stuckOverflow'],
  targetPlatform: 'windows',
  executableKind,
  majorVersionIn: (folder) => majorFileVersionOf(readFileSync(path.join(folder, libraries.debugging))),
  isLoadedIn: hasRuntime,
  find: findRuntime,
  debuggerPortOf,
  // Named pipes and events go with their process.
  removeLeftovers: () => undefined,
  dataSections,
  loadDebuggingLibrary: (file) => openDebuggingLibrary(file).exported,
  beforeDetach,
  findDataAccess,
};
