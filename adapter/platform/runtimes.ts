import type { AssumptionName } from '../runtime/profile';
import type { Address, ReadMemory } from './memory';
import type { SystemProcess } from './processes';

/** What it takes to connect to the runtime in a process. */
export interface RuntimeEndpoint {
  pid: number;
  /** Where the runtime keeps the pipes that the debugger talks through. */
  temporaryFolder: string;
}

export interface LoadedRuntime {
  /** The address of the module that holds it. */
  base: Address;
  /** The folder with the debugging libraries of its build. */
  libraryFolder: string;
}

/** Whether a debugger can connect to a process. The debugging library would answer most refusals with a time-out. */
export interface DebuggerPort {
  /**
   * - `open`: its runtime waits for a debugger.
   * - `taken`: it has one.
   * - `awaitingResume`: it waits at its start for a diagnostics tool, and has not set up debugging yet.
   * - `absent`: it offers nothing to a debugger, whether or not it has a runtime.
   * - `forbidden`: this user may not look.
   * - `unsupported`: it is of a kind that `nature` names.
   */
  state: 'open' | 'taken' | 'awaitingResume' | 'absent' | 'forbidden' | 'unsupported';
  /** Completes "The process is …". */
  nature?: string;
  /** Empty on a system where the runtime needs none. */
  temporaryFolder: string;
  /** Where the runtime serves the diagnostics protocol, as `net.connect` takes it. */
  diagnosticsAddress: string;
  env: Readonly<Record<string, string>>;
}

/** `host` loads a runtime. `nature` completes "This file is …". A foreign file can be a host of another kind. */
export type ExecutableKind = { kind: 'host' | 'nativeAot' } | { kind: 'foreign'; nature: string; isDotnet?: boolean };

export interface DataSection {
  start: Address;
  bytes: Buffer;
}

/** The .NET runtime as it is built for this system: its files, and how a debugger finds and loads them. */
export interface Runtimes {
  /** The file names of coreclr, mscordbi and mscordaccore. */
  readonly libraries: Readonly<Record<'runtime' | 'debugging' | 'dataAccess', string>>;
  /** As NuGet names the platform, such as `win-x64`. */
  readonly identifier: string;
  /** Whether a program ends when its debugger's process does without a detach. Otherwise it waits for that debugger. */
  readonly endsWithDebugger: boolean;
  /** Whether it is built with COM interop, which adds fields to some of its structures. */
  readonly hasComInterop: boolean;
  /** The assumptions about faults and parts that the runtime does not have on this system. */
  readonly needlessAssumptions: readonly AssumptionName[];
  /** Settings that a launched runtime needs here. It reads them from variables, which are taken back once it has. */
  readonly startupSettings?: { variables: Readonly<Record<string, string>>; takeBack(pid: number, name: string): void };
  /** The suffix of the target frameworks that run only on this system, as in `net10.0-windows`. */
  readonly targetPlatform?: string;
  /** Nothing unless the file is in this system's format for executables. */
  executableKind(image: Buffer): ExecutableKind | undefined;
  /** Not a number if the libraries in this folder do not tell. Throws if there are none. */
  majorVersionIn(libraryFolder: string): number;

  isLoadedIn(pid: number): boolean;
  /** Throws if the process has none, or if the debugging libraries of its build are nowhere to be found. */
  find(pid: number): LoadedRuntime;
  debuggerPortOf(process: SystemProcess): DebuggerPort;
  /** Removes what the runtime of a killed process has left in its temporary folder. */
  removeLeftovers(process: SystemProcess, temporaryFolder: string): void;
  /** The initialised data of the runtime's module, as it lies in the program's memory. */
  dataSections(read: ReadMemory, base: Address): DataSection[];
  /** The same for the variables that start as zero. */
  zeroedSections(read: ReadMemory, base: Address): DataSection[];

  /** Loads mscordbi into this process, ready for any endpoint given. The result gives an export's address, or throws. */
  loadDebuggingLibrary(file: string, endpoint?: RuntimeEndpoint): (name: string) => number;
  /** To be called just before ICorDebug is asked to detach. */
  beforeDetach?(): void;
  /** The data access library's object behind an ICorDebugProcess. Both are addresses in this process. */
  findDataAccess(corProcess: number): number | undefined;
}
