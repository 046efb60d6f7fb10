// The client's side of the Simple Symbol Query Protocol: a GET of the PDB's key under the server's URL.
import { placeNotes, symbolLog, transferNotes } from '../errors/symbols';
import { DownloadQueue, type Rank } from './download-queue';
import type { Downloads } from './http/downloads';
import { shownUrl } from './http/url';
import type { Finding } from './local-symbols';
import type { SymbolOptions, SymbolServer } from './options';
import type { Place, Reporter } from './report';
import type { Rest, SymbolCache } from './symbol-cache';
import type { WantedPdb } from './wanted-pdb';

/** How long a server that could not be reached is skipped. Each try may take a download slot for the whole time limit. */
const restMs = 60_000;

/** The answers by which a server turns the client away, whichever PDB it asks for. */
const refusals = [401, 403, 429];
/** How long such a server is skipped, unless its `Retry-After` says, and the most that it may say. */
const refusalMs = { usual: 60 * 60_000, longest: 24 * 60 * 60_000 };

/** A PDB that can be asked for. `afresh` ignores remembered misses and back-offs. */
export interface Query {
  wanted: WantedPdb;
  key: string[];
  afresh: boolean;
  /** Its assembly is not known to be public, and the user has not asked for it. */
  isPrivate: boolean;
}

export function urlOn(server: URL, key: string[]): URL {
  const url = new URL(server);
  url.pathname = [server.pathname.replace(/\/+$/, ''), ...key.map(encodeURIComponent)].join('/');
  return url;
}

const restNote = ({ status, until }: Rest): string =>
  placeNotes.leftAlone(transferNotes.status(status), new Date(until));

export class SymbolServers {
  private readonly queue: DownloadQueue;
  /** By key, for the copies of one assembly. */
  private readonly answers = new Map<string, Promise<Finding[]>>();
  private readonly outages = new Map<URL, { reason: string; since: number }>();
  /** For the session, as the cache may not be writable. */
  private readonly rests = new Map<URL, Rest | undefined>();
  private readonly warnedOfRest = new Set<URL>();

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
    const id = [...query.key, query.isPrivate].join('/');
    const answer = (!query.afresh && this.answers.get(id)) || this.queue.run(rank, () => this.askEach(query));
    this.answers.set(id, answer);
    return answer;
  }

  private foreseeOn({ url: server, isForPublicOnly }: SymbolServer, { key, afresh, isPrivate }: Query): Place {
    if (isPrivate && isForPublicOnly)
      return { location: shownUrl(server), outcome: 'skipped', reason: placeNotes.notPublic };
    const url = urlOn(server, key);
    const location = shownUrl(url);
    if (afresh) return { location, outcome: 'pending' };
    if (this.cache.isRecentMiss(url)) return { location, outcome: 'missing', reason: placeNotes.missRemembered };
    if (!this.rests.has(server)) this.rests.set(server, this.cache.restOf(this.clientOf(server)));
    const rest = this.rests.get(server);
    if (rest && Date.now() < rest.until) return { location, outcome: 'failed', reason: restNote(rest) };
    return { location, outcome: 'pending' };
  }

  /** A back-off applies only to the headers that were refused, so new credentials are tried at once. */
  private clientOf(server: URL): string {
    return JSON.stringify([server, this.downloads.headersFor(server)]);
  }

  /** Starts a back-off, for later sessions too, or ends one. */
  private setRest(server: URL, rest: Rest | undefined): void {
    this.rests.set(server, rest);
    this.cache.noteRest(this.clientOf(server), rest);
    if (!rest || this.warnedOfRest.has(server)) return;
    this.warnedOfRest.add(server);
    this.reporter.log('warning', symbolLog.serverDown(shownUrl(server), restNote(rest)));
  }

  private async askEach(query: Query): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const server of this.options.servers) {
      const place = this.foreseeOn(server, query);
      const finding = place.outcome === 'pending' ? await this.askOne(server.url, query) : { place };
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
    if (result.kind === 'refused' && result.status === 403 && !checksum)
      return without('missing', placeNotes.checksumWanted);
    if (result.kind === 'refused' && (refusals.includes(result.status) || result.retryAfterMs !== undefined)) {
      const until = Date.now() + Math.min(result.retryAfterMs ?? refusalMs.usual, refusalMs.longest);
      const rest = { status: result.status, until };
      this.setRest(server, rest);
      return without('failed', restNote(rest));
    }
    // Any other request may have been sent before the refusal came.
    if (afresh) this.setRest(server, undefined);
    if (result.kind === 'refused' && result.status === 404) {
      this.cache.noteMiss(url);
      return without('missing', transferNotes.status(404));
    }
    if (result.kind !== 'body') return failed(result.reason);

    const pdb = wanted.openDownloaded(result.bytes);
    if (typeof pdb === 'string') return failed(pdb);
    const file = this.cache.pdbFile(key);
    const isKept = this.cache.store(file, result.bytes);
    this.reporter.log('info', symbolLog.downloaded(wanted.name, shownUrl(server)));
    return { place: { location, outcome: 'loaded' }, pdb, file: isKept ? file : undefined };
  }
}
