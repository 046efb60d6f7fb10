import { type Assumption, knownVersions } from './assumption';
import { type Behaviour, behaviours } from './behaviours';
import { managedLayouts } from './managed-layouts';
import { nativeLayouts } from './native-layouts';

const assumptions = { ...nativeLayouts, ...managedLayouts };
export type AssumptionName = keyof typeof assumptions;

/** Keyed by the first version that each value is for. */
export type ByVersion<T> = { readonly 8: T } & Readonly<Record<number, T>>;

/** What Sharpstep may assume of one version of the runtime. */
export class RuntimeProfile {
  private readonly newestKnown: number;
  private readonly turnedOff: string[];
  private readonly checked = new Map<AssumptionName, boolean>();

  constructor(
    /** For messages. Not a number if the runtime does not tell, which counts as newer than any known. */
    readonly version: number,
    environment: NodeJS.ProcessEnv = process.env,
  ) {
    this.newestKnown = Math.min(Math.max(...knownVersions), Number(environment.SHARPSTEP_NEWEST_RUNTIME) || Infinity);
    this.turnedOff = environment.SHARPSTEP_ASSUMPTIONS_OFF?.split(',').map((name) => name.trim()) ?? [];
  }

  get isNewer(): boolean {
    return !(this.version <= this.newestKnown);
  }

  /** Whether it may be relied on. Whoever relies on one that has a `check` must make that check. */
  assumes(name: AssumptionName): boolean {
    const { versions, check }: Assumption = assumptions[name];
    if (this.isTurnedOff(name) || this.checked.get(name) === false) return false;
    if (!this.isNewer) return versions.includes(this.version);
    return check !== undefined && versions.includes(Math.max(...knownVersions));
  }

  /** `assumes`, and `check` has passed. It is run once. */
  confirms(name: AssumptionName, check: () => boolean): boolean {
    if (!this.assumes(name)) return false;
    if (!this.checked.has(name)) this.checked.set(name, check());
    return this.assumes(name);
  }

  /** Takes an assumption out of force, as a check that is made at each use has failed. */
  refute(name: AssumptionName): void {
    this.checked.set(name, false);
  }

  has(behaviour: Behaviour): boolean {
    return !(this.version < behaviours[behaviour]);
  }

  /** A newer runtime gets the value for the newest known. */
  pick<T>(values: ByVersion<T>): T {
    const version = this.isNewer ? this.newestKnown : this.version;
    return values[knownVersions.findLast((first) => first <= version && first in values) ?? 8] as T;
  }

  private isTurnedOff(name: AssumptionName): boolean {
    return [name, name in managedLayouts ? 'managed' : 'native'].some((word) => this.turnedOff.includes(word));
  }
}
