import { type Assumption, type ByVersion, knownVersions } from './assumption';
import { type Behaviour, behaviours } from './behaviours';
import type { Contracts } from './contracts';
import { managedLayouts } from './managed-layouts';
import { nativeLayouts } from './native-layouts';
import { workarounds } from './workarounds';

export type { ByVersion };

const assumptions = { ...nativeLayouts, ...managedLayouts, ...workarounds };
export type AssumptionName = keyof typeof assumptions;

export interface AssumptionReport extends Pick<Assumption, 'what' | 'without'> {
  name: AssumptionName;
  kind: 'native' | 'managed' | 'workaround';
  /** `unchecked` is one that cannot check itself, on a runtime newer than any known. */
  state: 'in force' | 'not needed' | 'turned off' | 'unavailable' | 'failed its check' | 'unchecked';
}

const kindOf = (name: AssumptionName): AssumptionReport['kind'] =>
  name in nativeLayouts ? 'native' : name in workarounds ? 'workaround' : 'managed';

/** What Sharpstep may assume of one version of the runtime. */
export class RuntimeProfile {
  readonly newestKnown: number;
  private readonly turnedOff: string[];
  private readonly states = new Map<AssumptionName, AssumptionReport['state']>();
  private readonly confirmed = new Set<AssumptionName>();
  private described: { contracts: Contracts | undefined } | undefined;

  constructor(
    /** For messages. Not a number if the runtime does not tell, which counts as newer than any known. */
    readonly version: number,
    /** Without a program to read them from, the checks that need them are taken to pass. */
    private readonly readContracts?: () => Contracts | undefined,
    environment: NodeJS.ProcessEnv = process.env,
  ) {
    this.newestKnown = Math.min(Math.max(...knownVersions), Number(environment.SHARPSTEP_NEWEST_RUNTIME) || Infinity);
    this.turnedOff = environment.SHARPSTEP_ASSUMPTIONS_OFF?.split(',').map((name) => name.trim()) ?? [];
  }

  get isNewer(): boolean {
    return !(this.version <= this.newestKnown);
  }

  get contracts(): Contracts | undefined {
    return (this.described ??= { contracts: this.readContracts?.() }).contracts;
  }

  /** Whether it may be relied on. Whoever relies on one that has a `check` must make that check, except for `stated`. */
  assumes(name: AssumptionName): boolean {
    return this.stateOf(name) === 'in force';
  }

  /** `assumes`, and `check` has passed. It is run once. */
  confirms(name: AssumptionName, check: () => boolean): boolean {
    if (this.assumes(name) && !this.confirmed.has(name)) {
      if (check()) this.confirmed.add(name);
      else this.refute(name);
    }
    return this.assumes(name);
  }

  /** Takes an assumption out of force, as a check that is made at each use has failed. */
  refute(name: AssumptionName): void {
    if (this.assumes(name)) this.states.set(name, 'failed its check');
  }

  /** One is `unavailable` if this platform has no way to act on it. */
  turnOff(name: AssumptionName, state: 'turned off' | 'unavailable' = 'turned off'): void {
    if (this.stateOf(name) !== 'not needed') this.states.set(name, state);
  }

  /** For the workaround of a fault that the runtime does not have on this platform. */
  waive(name: AssumptionName): void {
    this.states.set(name, 'not needed');
  }

  has(behaviour: Behaviour): boolean {
    return !(this.version < behaviours[behaviour]);
  }

  /** A newer runtime gets the value for the newest known. */
  pick<T>(values: ByVersion<T>): T {
    const version = this.isNewer ? this.newestKnown : this.version;
    return values[knownVersions.findLast((first) => first <= version && first in values) ?? 8] as T;
  }

  report(): AssumptionReport[] {
    return (Object.keys(assumptions) as AssumptionName[]).map((name) => {
      const { what, without } = assumptions[name];
      return { name, kind: kindOf(name), what, without, state: this.stateOf(name) };
    });
  }

  private stateOf(name: AssumptionName): AssumptionReport['state'] {
    let state = this.states.get(name);
    if (!state) this.states.set(name, (state = this.firstState(name)));
    return state;
  }

  private firstState(name: AssumptionName): AssumptionReport['state'] {
    const { versions, check, stated }: Assumption = assumptions[name];
    if (!versions.includes(this.isNewer ? Math.max(...knownVersions) : this.version)) return 'not needed';
    if (this.turnedOff.includes(name) || this.turnedOff.includes(kindOf(name))) return 'turned off';
    if (this.isNewer && check === undefined) return 'unchecked';
    if (!stated || !this.readContracts) return 'in force';
    // A known version may omit some of the values. A newer one must state them all.
    const agrees = ([key, value]: [string, number]): boolean =>
      (this.contracts?.stated(key) ?? (this.isNewer ? undefined : value)) === value;
    return Object.entries(stated).every(agrees) ? 'in force' : 'failed its check';
  }
}
