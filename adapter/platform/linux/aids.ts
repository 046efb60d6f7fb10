import type { RuntimeProfile } from '../../runtime/profile';
import { MessageHeader } from '../../runtime/structures';
import type { Aids, Signals } from '../aids';
import { isFastPathOn } from '../fast-paths';
import { ControllerLockProbe } from '../lock-probe';
import { linuxAddon } from './addon';
import { postGuard } from './guard/guard';
import { openIcu, openIcuOfDump } from './icu';
import { libraries } from './libraries';
import { locks } from './lock-probe';
import { openMemory } from './memory';
import { isSuspended, signal, sleepsInFaultHandler, threadIdsOf } from './procfs';

function patchImports(profile: RuntimeProfile): void {
  const { debugging, dataAccess } = libraries;
  const addon = linuxAddon();
  if (profile.assumes('transport')) addon.joinMessages(debugging, MessageHeader.size, MessageHeader.dataSize);
  if (isFastPathOn('reads')) profile.confirms('libraryReads', () => addon.cacheReads(debugging, dataAccess));
  if (isFastPathOn('blocks') && profile.assumes('remappedBlock')) addon.reuseBlocks(dataAccess);
}

const signals: Signals = {
  isSuspended,
  isStuckInFault: (pid) => threadIdsOf(pid).some((id) => sleepsInFaultHandler(pid, id)),
  // The runtime's own handler swallows the first SIGABRT.
  abort: (pid, attempt) => signal(pid, attempt > 2 ? 'SIGKILL' : 'SIGABRT'),
};

export const aids: Omit<Aids, 'codePatches' | 'decoderTables' | 'lookupPatch' | 'codeAccess' | 'nls'> = {
  directMemory: openMemory,
  patchedImports: patchImports,
  faultHandler: (pid) => linuxAddon().surviveFaults(pid ?? process.pid, libraries.dataAccess),
  interrupter: (pid, threadIds, stop) => linuxAddon().whileInterrupting(pid, Int32Array.from(threadIds), stop),
  lockProbe: (...args) => new ControllerLockProbe(locks, ...args),
  signals,
  guard: postGuard,
  icu: openIcu,
  icuOfDump: openIcuOfDump,
};
