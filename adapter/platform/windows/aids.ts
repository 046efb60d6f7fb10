import type { RuntimeProfile } from '../../runtime/profile';
import { type Addon, addon } from '../addon';
import type { Aids } from '../aids';
import { isFastPathOn } from '../fast-paths';
import { libraries } from './find-runtime';
import { openMemory } from './memory';

interface WindowsAddon extends Addon {
  /** Serves a loaded library's reads from whole pages, until a message passes. False if it lacks the imports. */
  cacheReads(library: string): boolean;
}

function patchImports(profile: RuntimeProfile): void {
  if (isFastPathOn('reads'))
    profile.confirms('libraryReads', () => (addon() as WindowsAddon).cacheReads(libraries.debugging));
}

export const aids: Partial<Aids> = { directMemory: openMemory, patchedImports: patchImports };
