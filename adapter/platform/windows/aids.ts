import type { RuntimeProfile } from '../../runtime/profile';
import { type Addon, addon } from '../addon';
import type { Aids } from '../aids';
import { isFastPathOn } from '../fast-paths';
import { ControllerLockProbe } from '../lock-probe';
import { openCodeAccess } from './code-access';
import { codePatches, decoderTables, lookupPatch } from './code-patches';
import { libraries } from './find-runtime';
import { openIcu } from './icu';
import { locks } from './lock-probe';
import { openMemory } from './memory';
import { belongsToThisUser } from './users';
import { kernel32Exports } from './win32';

interface WindowsAddon extends Addon {
  /** Serves a loaded library's reads from whole pages, until a message passes. False if it lacks the imports. */
  cacheReads(library: string): boolean;
}

function patchImports(profile: RuntimeProfile): void {
  if (isFastPathOn('reads'))
    profile.confirms('libraryReads', () => (addon() as WindowsAddon).cacheReads(libraries.debugging));
}

export const aids: Partial<Aids> = {
  directMemory: openMemory,
  patchedImports: patchImports,
  codePatches,
  decoderTables,
  lookupPatch,
  codeAccess: openCodeAccess,
  lockProbe: (...args) => new ControllerLockProbe(locks, ...args),
  icu: openIcu,
  nls: (pid) => (belongsToThisUser(pid) ? kernel32Exports : undefined),
};
