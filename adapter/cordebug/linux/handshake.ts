// Connects to a runtime with that runtime's own debugging library, so that their versions always match.
import path from 'node:path';
import { debuggingLibraryUnusable } from '../../errors/runtime';
import { asyncVersionPatches } from '../../runtime/async-versions';
import { RuntimeProfile } from '../../runtime/profile';
import { MessageHeader } from '../../runtime/structures';
import { addon, type Address } from '../addon';
import type { CallbackQueue } from '../callbacks';
import { check, Com, interfaceId } from '../com';
import { isFastPathOn } from '../fast-paths';
import { CorProcess } from '../process';
import { applyPatches } from './code-patches';
import { dataAccessLibrary, debuggingLibrary, findRuntime } from './find-runtime';
import { openMemory } from './process-memory';
import { RuntimeImage } from './runtime-image';
import { majorVersionOf } from './runtime-version';

const corDebug = interfaceId('3d6f5f61-7538-11d3-8d5b-00104b35e7ef');
const Slot = { initialize: 3, setManagedHandler: 5, debugActiveProcess: 8 };
const debuggerVersion = 4;
const processAttach = 1;

export interface Debuggee {
  pid: number;
  /** The program's TMPDIR, where its runtime keeps the pipes that the debugger talks through. */
  temporaryFolder: string;
}

/** Loads the library, and returns the way to its exports. */
function loadLibrary(file: string): (name: string) => number {
  let library: number;
  try {
    library = addon().openLibrary(file);
  } catch (error) {
    throw debuggingLibraryUnusable(file, error instanceof Error ? error.message : String(error));
  }
  const exported = (name: string): number => {
    const address = addon().findExport(library, name);
    if (address === 0) throw debuggingLibraryUnusable(file, `it does not export ${name}`);
    return address;
  };
  // The library expects to be started as on Windows, and crashes at the first call otherwise.
  addon().callFunction(exported('DllMain'), library, processAttach, 0);
  return exported;
}

/** Each of the addon's patches has its reason at the top of its file. */
function patchLibraries(pid: number, profile: RuntimeProfile): void {
  if (profile.assumes('libraryFaults')) addon().surviveFaults(pid, dataAccessLibrary);
  if (profile.assumes('transport')) addon().joinMessages(debuggingLibrary, MessageHeader.size, MessageHeader.dataSize);
  if (isFastPathOn('reads'))
    profile.confirms('libraryReads', () => addon().cacheReads(debuggingLibrary, dataAccessLibrary));
  if (isFastPathOn('blocks') && profile.assumes('remappedBlock')) addon().reuseBlocks(dataAccessLibrary);
}

/** Callbacks start to arrive once the runtime goes on. */
export function connect({ pid, temporaryFolder }: Debuggee, callbacks: CallbackQueue): CorProcess {
  const runtime = findRuntime(pid);
  addon().setEnvironment('TMPDIR', temporaryFolder);
  const exported = loadLibrary(path.join(runtime.libraryFolder, debuggingLibrary));
  const image = new RuntimeImage((address, buffer) => read(address, buffer), Number(runtime.base) as Address);
  const profile = new RuntimeProfile(majorVersionOf(runtime), () => image.contracts());
  patchLibraries(pid, profile);
  // The program runs this code only for a debugger's breakpoints and steps, of which it has none yet.
  profile.confirms('asyncVersions', () => applyPatches(pid, Number(runtime.base), asyncVersionPatches));

  const created = new BigUint64Array(1);
  // Left to itself, the library looks for its partner beside the runtime, where a single-file program has none.
  const partner = Buffer.from(`${path.join(runtime.libraryFolder, dataAccessLibrary)}\0`, 'utf16le');
  const create = exported('CoreCLRCreateCordbObject3');
  check(addon().callFunction(create, debuggerVersion, pid, 0, partner, runtime.base, created));
  using unknown = new Com(Number(created[0]));
  // Never released: it must outlive the program's last callback, and this process ends with the program.
  const debug = unknown.as(corDebug);
  debug.call(Slot.initialize);
  debug.call(Slot.setManagedHandler, callbacks.pointer);
  const process = new CorProcess(debug.object(Slot.debugActiveProcess, pid, 0), image, profile);
  const read = openMemory(pid, process);
  return process;
}
