import type { RuntimeProfile } from '../../runtime/profile';
import { MessageHeader } from '../../runtime/structures';
import type { Aids, Signals } from '../aids';
import { isFastPathOn } from '../fast-paths';
import { linuxAddon } from './addon';
import { asyncVersionPatches } from './async-versions';
import { applyPatches } from './code-patches';
import { postGuard } from './guard/guard';
import { openIcu } from './icu';
import { libraries } from './libraries';
import { ControllerLockProbe } from './lock-probe';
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

/** They are x64's machine code. */
export const codePatches: Aids['codePatches'] = (pid, runtimeBase) =>
  applyPatches(pid, runtimeBase, asyncVersionPatches);

export const aids: Omit<Aids, 'codePatches'> = {
  directMemory: openMemory,
  patchedImports: patchImports,
  faultHandler: (pid) => linuxAddon().surviveFaults(pid, libraries.dataAccess),
  interrupter: (pid, threadIds, stop) => linuxAddon().whileInterrupting(pid, Int32Array.from(threadIds), stop),
  lockProbe: (...args) => new ControllerLockProbe(...args),
  signals,
  guard: postGuard,
  icu: openIcu,
};
