// What is assumed of a runtime: that of the debugged program, or one that is installed.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { contractsInFolder } from '../../cordebug/contracts';
import { attempt } from '../../errors/failure';
import { noRuntimeInFolder } from '../../errors/installation';
import type { Metadata } from '../../metadata/metadata';
import { PeImage } from '../../metadata/pe-image';
import { profileOf } from '../../platform/profile';
import { type LayoutName, managedLayouts } from '../../runtime/managed-layouts';
import type { AssumptionReport, RuntimeProfile } from '../../runtime/profile';
import { FileSource } from '../../symbols/file-source';
import { departuresFrom } from '../../target/types/private-fields';
import type { EngineState } from '../debuggee/engine-state';

export interface Assumptions {
  /** The major version. */
  version: number;
  isNewer: boolean;
  assumptions: AssumptionReport[];
}

/** The layouts of the class library that an assembly has in another way. */
const departures = (metadata: Metadata): LayoutName[] =>
  (Object.keys(managedLayouts) as LayoutName[]).filter((name) => departuresFrom(name, metadata).length > 0);

function reportOf(profile: RuntimeProfile, departed: string[]): Assumptions {
  const assumptions = profile
    .report()
    .map((each): AssumptionReport =>
      each.state === 'in force' && departed.includes(each.name) ? { ...each, state: 'failed its check' } : each,
    );
  return { version: profile.version, isNewer: profile.isNewer, assumptions };
}

function ofFolder(folder: string): Assumptions {
  let profile: RuntimeProfile;
  try {
    profile = profileOf(folder, () => contractsInFolder(folder));
  } catch {
    throw noRuntimeInFolder(folder);
  }
  const departed = readdirSync(folder)
    .filter((name) => name.endsWith('.dll'))
    .flatMap((name) => {
      using file = new FileSource(path.join(folder, name));
      return attempt(() => departures(new PeImage(file).metadata)) ?? [];
    });
  return reportOf(profile, departed);
}

export function assumptionsApi(state: EngineState): { assumptions(args: { folder?: string }): Assumptions } {
  return {
    assumptions({ folder }) {
      if (folder !== undefined) return ofFolder(folder);
      const { profile, modules } = state.target;
      return reportOf(
        profile,
        [...modules].flatMap((module) => attempt(() => departures(module.metadata)) ?? []),
      );
    },
  };
}
