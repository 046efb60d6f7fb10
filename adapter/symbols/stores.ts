import { Downloads } from './http/downloads';
import type { SymbolOptions } from './options';
import { PublicModules } from './public-modules';
import type { Reporter } from './report';
import { SourceStore } from './source-store';
import { SymbolCache } from './symbol-cache';
import { SymbolServers } from './symbol-servers';

/** The places that all modules share, wired together. */
export class SymbolStores {
  readonly cache: SymbolCache;
  readonly servers: SymbolServers;
  readonly sources: SourceStore;
  readonly publicModules = new PublicModules();

  constructor(
    readonly options: SymbolOptions,
    readonly reporter: Reporter,
  ) {
    const downloads = new Downloads(options, reporter);
    this.cache = new SymbolCache(options.cache, reporter);
    this.servers = new SymbolServers(options, this.cache, downloads, reporter);
    this.sources = new SourceStore(options.sourceLink, this.cache, downloads, reporter);
  }
}
