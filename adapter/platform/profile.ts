import type { Contracts } from '../runtime/contracts';
import { type AssumptionName, RuntimeProfile } from '../runtime/profile';
import { allAids, platform } from '.';
import type { Aids } from './aids';

const aidNeededBy: [AssumptionName, keyof Aids][] = [
  ['transport', 'guard'],
  ['controllerLock', 'lockProbe'],
  ['icu', 'icu'],
  ['libraryReads', 'patchedImports'],
  ['remappedBlock', 'patchedImports'],
  ['loopingThreads', 'interrupter'],
  ['asyncVersions', 'codePatches'],
  ['rewrittenOperands', 'decoderTables'],
  ['lockedLookups', 'lookupPatch'],
  ['libraryFaults', 'faultHandler'],
  ['stuckOverflow', 'signals'],
];

/** Those that cannot be in force, as this platform lacks their aid. */
export const unaidedAssumptions = aidNeededBy.filter(([, aid]) => !platform.aids[aid]).map(([name]) => name);

/** The workarounds for faults that the runtime does not have on this processor. */
const needlessAssumptions: AssumptionName[] = platform.processor.displacedInstruction
  ? []
  : ['sharedInstructionCopy', 'staleOperands', 'rewrittenOperands'];

/** The profile of the runtime in this folder, on this platform. */
export function profileOf(libraryFolder: string, readContracts: () => Contracts | undefined): RuntimeProfile {
  const profile = new RuntimeProfile(platform.runtimes.majorVersionIn(libraryFolder), readContracts);
  for (const [name, aid] of aidNeededBy) {
    if (!platform.aids[aid]) profile.turnOff(name, aid in allAids ? 'turned off' : 'unavailable');
  }
  for (const name of [...needlessAssumptions, ...platform.runtimes.needlessAssumptions]) profile.waive(name);
  return profile;
}
