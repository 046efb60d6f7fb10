import type { Contracts } from '../runtime/contracts';
import { type AssumptionName, RuntimeProfile } from '../runtime/profile';
import { platform } from '.';
import type { Aids } from './aids';

const aidNeededBy: [AssumptionName, keyof Aids][] = [
  ['transport', 'guard'],
  ['controllerLock', 'lockProbe'],
  ['icu', 'icu'],
  ['libraryReads', 'patchedImports'],
  ['remappedBlock', 'patchedImports'],
  ['loopingThreads', 'interrupter'],
  ['asyncVersions', 'codePatches'],
  ['libraryFaults', 'faultHandler'],
  ['stuckOverflow', 'signals'],
];

/** The profile of the runtime in this folder. The assumptions that need an aid which this platform lacks are off. */
export function profileOf(libraryFolder: string, readContracts: () => Contracts | undefined): RuntimeProfile {
  const profile = new RuntimeProfile(platform.runtimes.majorVersionIn(libraryFolder), readContracts);
  for (const [assumption, aid] of aidNeededBy) if (!platform.aids[aid]) profile.turnOff(assumption);
  return profile;
}
