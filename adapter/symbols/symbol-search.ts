import { attempt } from '../errors/failure';
import { placeNotes, symbolLog } from '../errors/symbols';
import type { PortablePdb } from '../metadata/portable-pdb';
import type { Rank } from './download-queue';
import { type Assembly, type Finding, localFindings, lookAt } from './local-symbols';
import { type Reach, reachOf } from './module-filter';
import type { Place } from './report';
import type { SymbolStores } from './stores';
import type { Query } from './symbol-servers';
import { WantedPdb } from './wanted-pdb';

type SymbolState = 'loaded' | 'downloading' | 'not found' | 'failed';

/** The search for one assembly's symbols. This machine is searched at once, and the servers on `download`. */
export class SymbolSearch {
  private findings: Finding[] = [];
  private found: Finding | undefined;
  private reach: Reach;
  private query: Query | undefined;
  /** The user has asked for these symbols, which allows more servers than the running query does. */
  private isAskedFor = false;
  private downloading: Promise<void> | undefined;
  /** Or why there is none to look for. */
  private readonly wanted: WantedPdb | string;

  constructor(
    private readonly assembly: Assembly,
    private readonly stores: SymbolStores,
  ) {
    this.wanted = wantedBy(assembly);
    this.reach = reachOf(assembly.name, stores.options);
    this.lookLocally(false);
  }

  get pdb(): PortablePdb | undefined {
    return this.found?.pdb;
  }

  get file(): string | undefined {
    return this.found?.file;
  }

  /** In the order in which they were tried. */
  get places(): Place[] {
    return this.findings.map(({ place }) => place);
  }

  get isFiltered(): boolean {
    return !this.found && this.reach !== 'everywhere';
  }

  get state(): SymbolState {
    if (this.found) return 'loaded';
    if (this.query) return 'downloading';
    return this.placesWith('failed').length > 0 ? 'failed' : 'not found';
  }

  /** The state, and then where from or why. */
  get status(): string {
    const source = this.found?.place ?? this.placesWith('pending')[0];
    return source ? `${this.state} from ${source.location}` : `${this.state}: ${this.reason}`;
  }

  /** Why there are no symbols. */
  get reason(): string {
    if (typeof this.wanted === 'string') return this.wanted;
    if (this.query) return `${this.wanted.name} is being downloaded`;
    const told = this.placesWith('failed', 'rejected').map(({ location, reason }) => `${location}: ${reason}`);
    if (this.isFiltered) told.push(placeNotes.filtered);
    if (this.places.some(({ reason }) => reason === placeNotes.notPublic))
      told.push(placeNotes.keptPrivate(this.wanted.name));
    return told.join('; ') || placeNotes.nowhere(this.wanted.name, this.stores.options.servers.length > 0);
  }

  /** Asks the servers, if the search has come to them. */
  download(rank: Rank): Promise<void> {
    const { query } = this;
    if (!query) return Promise.resolve();
    return (this.downloading ??= this.stores.servers.ask(query, rank).then((findings) => {
      this.query = this.downloading = undefined;
      if (this.found) return;
      this.findings.splice(-this.stores.options.servers.length);
      for (const finding of findings) this.note(finding);
      if (!this.isAskedFor) return;
      this.isAskedFor = false;
      this.widen({ afresh: true });
      return this.download(rank);
    }));
  }

  /**
   * Starts over whatever the filter says. `afresh` is the user's own request: it also asks the servers that have said
   * no, and the public ones about anything.
   */
  widen({ afresh }: { afresh: boolean }): void {
    if (this.found) return;
    if (this.query) return void (this.isAskedFor ||= afresh && this.query.isPrivate);
    this.reach = 'everywhere';
    this.lookLocally(afresh);
  }

  /** Takes the PDB that the program gave to the runtime along with the assembly. */
  supply(bytes: Buffer): void {
    const { wanted } = this;
    if (this.found || this.reach === 'nowhere' || typeof wanted === 'string') return;
    const finding = lookAt("the program's memory", () => wanted.open(bytes));
    this.findings = finding.pdb ? this.findings.filter(({ place }) => place.outcome !== 'pending') : this.findings;
    this.findings.unshift(finding);
    if (finding.pdb) this.found = finding;
  }

  private lookLocally(afresh: boolean): void {
    const { assembly, wanted, reach, stores } = this;
    const skip = (location: string, reason: string): void =>
      this.note({ place: { location, outcome: 'skipped', reason } });
    this.findings = [];
    if (typeof wanted === 'string') return skip(assembly.name, wanted);
    if (reach === 'nowhere') return skip(assembly.name, placeNotes.filtered);

    const further =
      reach === 'everywhere'
        ? { folders: stores.options.folders, cache: stores.cache, mayOpen: stores.mayOpen }
        : undefined;
    for (const finding of localFindings(assembly, wanted, further)) {
      const { location, outcome, reason = '' } = finding.place;
      this.note(finding);
      if (outcome === 'rejected') stores.reporter.log('warning', symbolLog.passedOver(location, reason));
      if (outcome === 'loaded' && reason) stores.reporter.log('warning', symbolLog.doubtful(location, reason));
      if (outcome === 'loaded') return stores.reporter.log('debug', symbolLog.loaded(assembly.name, location));
    }
    const { key } = wanted;
    if (!further || !key) return skip('all other places', further ? placeNotes.unusableName : placeNotes.filtered);
    const matters = !afresh && stores.options.servers.some(({ isForPublicOnly }) => isForPublicOnly);
    const query = { wanted, key, afresh, isPrivate: matters && !stores.publicModules.includes(assembly) };
    for (const place of stores.servers.foresee(query)) this.note({ place });
    if (this.placesWith('pending').length > 0) this.query = query;
  }

  private note(finding: Finding): void {
    this.findings.push(finding);
    if (finding.pdb) this.found = finding;
  }

  private placesWith(...outcomes: Place['outcome'][]): Place[] {
    return outcomes.flatMap((wanted) => this.places.filter(({ outcome }) => outcome === wanted));
  }
}

function wantedBy({ image }: Assembly): WantedPdb | string {
  const wanted = attempt(() => {
    const { codeView } = image;
    if (!codeView) return placeNotes.builtWithout;
    return codeView.isPortable ? new WantedPdb(codeView, image.pdbChecksums) : placeNotes.builtForWindows;
  });
  return wanted ?? placeNotes.unreadable('its image is damaged');
}
