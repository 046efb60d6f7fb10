// Connects to a live runtime with that runtime's own debugging library, so that their versions always match.
import path from 'node:path';
import { attempt } from '../errors/failure';
import { platform } from '../platform';
import { addon } from '../platform/addon';
import { isFastPathOn } from '../platform/fast-paths';
import type { Address, ReadMemory } from '../platform/memory';
import { profileOf } from '../platform/profile';
import type { RuntimeEndpoint } from '../platform/runtimes';
import type { CallbackQueue } from './callbacks';
import { check, Com, interfaceId } from './com';
import { contractsInMemory } from './contracts';
import { CorProcess } from './process';

const corDebug = interfaceId('3d6f5f61-7538-11d3-8d5b-00104b35e7ef');
const Slot = { initialize: 3, setManagedHandler: 5, debugActiveProcess: 8 };
const debuggerVersion = 4;

interface Connection {
  process: CorProcess;
  /** Direct where the platform can, and otherwise through the runtime, which is much slower. */
  readMemory: ReadMemory;
  runtimeBase: Address;
}

/** Callbacks start to arrive once the runtime goes on. */
export function connect(endpoint: RuntimeEndpoint, callbacks: CallbackQueue): Connection {
  const { runtimes, aids } = platform;
  const { pid } = endpoint;
  const { base, libraryFolder } = runtimes.find(pid);
  const exported = runtimes.loadDebuggingLibrary(path.join(libraryFolder, runtimes.libraries.debugging), endpoint);
  if (isFastPathOn('heaps')) platform.ownProcess.returnFreedMemory?.();
  const profile = profileOf(libraryFolder, () => contractsInMemory(readMemory, base));
  if (profile.assumes('libraryFaults')) aids.faultHandler?.(pid);
  aids.patchedImports?.(profile);
  // The program uses what is patched only for a debugger's breakpoints and steps, of which it has none yet.
  profile.confirms('asyncVersions', () => aids.codePatches?.(pid, base) ?? false);
  profile.confirms('rewrittenOperands', () => aids.decoderTables?.(pid, base) ?? false);

  const created = new BigUint64Array(1);
  // By default mscordbi looks for the data access library beside the runtime, where a single-file program has none.
  const dataAccess = Buffer.from(`${path.join(libraryFolder, runtimes.libraries.dataAccess)}\0`, 'utf16le');
  const create = exported('CoreCLRCreateCordbObject3');
  check(addon().callFunction(create, debuggerVersion, pid, 0, dataAccess, base, created));
  using unknown = new Com(Number(created[0]));
  // Never released: it must outlive the program's last callback, and this process ends with the program.
  const debug = unknown.as(corDebug);
  debug.call(Slot.initialize);
  debug.call(Slot.setManagedHandler, callbacks.pointer);
  const process = new CorProcess(debug.object(Slot.debugActiveProcess, pid, 0), profile);
  const readMemory: ReadMemory =
    aids.directMemory?.(pid) ?? ((address, buffer) => attempt(() => process.readMemory(address, buffer)) ?? 0);
  return { process, readMemory, runtimeBase: base };
}
