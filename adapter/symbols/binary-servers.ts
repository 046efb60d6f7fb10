import { dumpNotes } from '../errors/dumps';
import { placeNotes, symbolLog } from '../errors/symbols';
import type { ByteSource } from '../metadata/pe-image';
import { DownloadQueue } from './download-queue';
import type { Downloads } from './http/downloads';
import { shownUrl } from './http/url';
import { nugetServer, type SymbolOptions } from './options';
import type { Reporter } from './report';
import type { SymbolCache } from './symbol-cache';
import { urlOn } from './symbol-servers';

export interface WantedBinary {
  name: string;
  /** The middle part of its path on a server. */
  key: string;
  /** Where to keep it. */
  file: string;
  /** Whether a public server that no setting names may be asked. */
  isPublic: boolean;
  fits(bytes: ByteSource): boolean;
}

/** Fetches the libraries and assemblies that a dump needs from the symbol servers. */
export class BinaryServers {
  private readonly queue: DownloadQueue;
  /** Why a server is asked no more. A dump can need hundreds of files, and the user waits for them. */
  private readonly outages = new Map<URL, string>();

  constructor(
    private readonly options: SymbolOptions,
    private readonly cache: SymbolCache,
    private readonly downloads: Downloads,
    private readonly reporter: Reporter,
  ) {
    this.queue = new DownloadQueue(options.limits.downloads);
  }

  /** Nothing once the file is there. Otherwise what happened on each server. */
  download(wanted: WantedBinary): Promise<string[] | undefined> {
    // Anybody can publish on NuGet's server, so no code is taken from it.
    const servers = this.options.servers.filter(
      ({ url, isForPublicOnly }) => url.host !== nugetServer.host && (wanted.isPublic || !isForPublicOnly),
    );
    return this.queue.run(
      () => 0,
      async () => {
        const failures: string[] = [];
        for (const { url } of servers) {
          const failure = this.outages.get(url) ?? (await this.askOne(url, wanted));
          if (failure === undefined) return undefined;
          failures.push(`${shownUrl(url)}: ${failure}`);
        }
        return failures;
      },
    );
  }

  private async askOne(server: URL, wanted: WantedBinary): Promise<string | undefined> {
    const { name, key, file } = wanted;
    const url = urlOn(server, [name.toLowerCase(), key, name.toLowerCase()]);
    if (this.cache.isRecentMiss(url)) return placeNotes.missRemembered;
    const result = await this.downloads.get(name, url, {});
    const status = result.kind === 'refused' ? result.status : undefined;
    if (status === 404) this.cache.noteMiss(url);
    if (result.kind !== 'body') {
      if (result.kind === 'unreachable' || status === 401 || status === 429) this.outages.set(server, result.reason);
      return result.reason;
    }
    const { bytes } = result;
    if (!wanted.fits({ read: (offset, length) => bytes.subarray(offset, offset + length) }))
      return dumpNotes.notTheFile;
    if (!this.cache.store(file, bytes)) return dumpNotes.notKept;
    this.reporter.log('info', symbolLog.downloaded(name, shownUrl(server)));
    return undefined;
  }
}
