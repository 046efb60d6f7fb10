import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { addTo } from '../../metadata/memo';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import { type BreakpointOwner, siteIn } from '../control/bound-breakpoints';
import type { Store } from './address-flow';
import type { FieldPath } from './cell';
import type { DataParts } from './parts';
import { runsOptimized, StoreSearch } from './store-search';

/** The code from a place where a breakpoint can bind to the last store that follows it. */
export interface WriteSite {
  readonly start: IlOffset;
  readonly end: IlOffset;
  readonly stores: readonly Store[];
}

interface Writer {
  readonly module: Module;
  readonly sites: WriteSite[];
  readonly breakpoints: Disposable[];
}

const keyOf = (module: Module, { token, version }: MethodDef): string => `${module.id}:${token}:${version}`;

/** The breakpoints before all the code that may write to one field. */
export class WriteSites implements Disposable {
  private readonly writers = new Map<string, Writer>();
  private readonly search: StoreSearch;

  constructor(
    private readonly parts: DataParts,
    path: FieldPath,
    private readonly ownerOf: (site: WriteSite) => BreakpointOwner,
  ) {
    this.search = new StoreSearch(parts, path, (module, method, stores) => this.bind(module, method, stores));
  }

  get optimizedModule(): Module | undefined {
    return [...this.writers.values()].find(({ module }) => runsOptimized(module))?.module;
  }

  /** The one that the frame is in, or about to enter. */
  at(frame: Frame): WriteSite | undefined {
    const sites = this.writers.get(keyOf(frame.module, frame.definition))?.sites ?? [];
    return sites.findLast(({ start, end }) => start <= frame.callOffset && frame.callOffset < end);
  }

  moduleLoaded(module: Module): void {
    this.search.moduleLoaded(module);
  }

  moduleUnloading(module: Module): void {
    for (const [key, writer] of this.writers) if (writer.module === module) this.writers.delete(key);
  }

  [Symbol.dispose](): void {
    for (const { breakpoints } of this.writers.values()) disposeAll(breakpoints);
    this.writers.clear();
  }

  private bind(module: Module, method: MethodDef, stores: Store[]): void {
    const earlier = this.writers.get(keyOf(module, method));
    if (!earlier && runsOptimized(module)) {
      // A copy that is inlined has no breakpoints. This also has the methods with such copies compiled anew.
      using code = module.native.function(method.token);
      attempt(() => code.disableOptimizations());
    }
    const byStart = new Map<IlOffset, Store[]>();
    for (const store of stores) for (const start of store.starts) addTo(byStart, start, store);
    const sites = [...byStart]
      .map(([start, own]) => ({ start, end: own.at(-1)?.next ?? start, stores: own }))
      .sort((one, other) => one.start - other.start);
    const breakpoints = sites.flatMap(
      (site) =>
        attempt(() => this.parts.boundBreakpoints.bind(siteIn(module, method, site.start), this.ownerOf(site))) ?? [],
    );
    this.writers.set(keyOf(module, method), { module, sites, breakpoints });
    disposeAll(earlier?.breakpoints ?? []);
  }
}
