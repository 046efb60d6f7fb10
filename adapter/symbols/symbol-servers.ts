// The client's side of the Simple Symbol Query Protocol: a GET of the PDB's key under the server's URL.
import { placeNotes, symbolLog, transferNotes } from '../errors/symbols';
import { DownloadQueue, type Rank } from './download-queue';
import type { Downloads } from './http/downloads';
import { shownUrl } from './http/url';
import type { Finding } from './local-symbols';
import type { SymbolOptions } from './options';
import type { Place, Reporter } from './report';
import type { SymbolCache } from './symbol-cache';
import type { WantedPdb } from './wanted-pdb';

/** How long a server that could not be reached is left alone. Each try may hold a turn for the whole time limit. */
const restMs = 60_000;

/** A PDB that can be asked for. `afresh` sets aside all that is remembered of the servers. */
export interface Query {
  wanted: WantedPdb;
  key: string[];
  afresh: boolean;
}

function urlOn(server: URL, key: string[]): URL {
  const url = new URL(server);
  url.pathname = [server.pathname.replace(/\/+$/, ''), ...key.map(encodeURIComponent)].join('/');
  return url;
}

export class SymbolServers {
  private readonly queue: DownloadQueue;
  /** By key, for the copies of one assembly. */
  private readonly answers = new Map<string, Promise<Finding[]>>();
  private readonly outages = new Map<URL, { reason: string; since: number }>();

  constructor(
    private readonly options: SymbolOptions,
    private readonly cache: SymbolCache,
    private readonly downloads: Downloads,
    private readonly reporter: Reporter,
  ) {
    this.queue = new DownloadQueue(options.limits.downloads);
  }

  /** What is known of each server without a request. */
  foresee(query: Query): Place[] {
    if (this.options.servers.length > 0) return this.options.servers.map((server) => this.foreseeOn(server, query));
    return [{ location: 'the symbol servers', outcome: 'skipped', reason: placeNotes.serversOff }];
  }

  /** Asks the servers in turn, until one has the PDB. */
  ask(query: Query, rank: Rank): Promise<Finding[]> {
    const id = query.key.join('/');
    const answer = (!query.afresh && this.answers.get(id)) || this.queue.run(rank, () => this.askEach(query));
    this.answers.set(id, answer);
    return answer;
  }

  private foreseeOn(server: URL, { key, afresh }: Query): Place {
    const url = urlOn(server, key);
    const location = shownUrl(url);
    if (afresh || !this.cache.isRecentMiss(url)) return { location, outcome: 'pending' };
    return { location, outcome: 'missing', reason: placeNotes.missRemembered };
  }

  private async askEach(query: Query): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const server of this.options.servers) {
      const place = this.foreseeOn(server, query);
      const finding = place.outcome === 'pending' ? await this.askOne(server, query) : { place };
      findings.push(finding);
      if (finding.pdb) break;
    }
    return findings;
  }

  private async askOne(server: URL, { wanted, key, afresh }: Query): Promise<Finding> {
    const url = urlOn(server, key);
    const location = shownUrl(url);
    const without = (outcome: Place['outcome'], reason: string): Finding => ({ place: { location, outcome, reason } });
    const failed = (reason: string): Finding => {
      this.reporter.log('warning', symbolLog.notDownloaded(wanted.name, shownUrl(server), reason));
      return without('failed', reason);
    };
    const outage = this.outages.get(server);
    if (outage && !afresh && Date.now() - outage.since < restMs) return without('failed', outage.reason);

    const checksum = wanted.checksumHeader;
    const result = await this.downloads.get(wanted.name, url, {
      headers: checksum ? { SymbolChecksum: checksum } : {},
    });
    if (result.kind === 'unreachable') {
      if (!this.outages.has(server))
        this.reporter.log('warning', symbolLog.serverDown(shownUrl(server), result.reason));
      this.outages.set(server, { reason: result.reason, since: Date.now() });
      return without('failed', result.reason);
    }
    this.outages.delete(server);
    if (result.kind === 'refused' && result.status === 404) {
      this.cache.noteMiss(url);
      return without('missing', transferNotes.status(404));
    }
    if (result.kind === 'refused' && result.status === 403 && !checksum)
      return without('missing', placeNotes.checksumWanted);
    if (result.kind !== 'body') return failed(result.reason);

    const pdb = wanted.openDownloaded(result.bytes);
    if (typeof pdb === 'string') return failed(pdb);
    const file = this.cache.pdbFile(key);
    const isKept = this.cache.store(file, result.bytes);
    this.reporter.log('info', symbolLog.downloaded(wanted.name, shownUrl(server)));
    return { place: { location, outcome: 'loaded' }, pdb, file: isKept ? file : undefined };
  }
}
