import path from 'node:path';
import { platform } from '../platform';
import { BinaryServers } from './binary-servers';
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
  readonly binaries: BinaryServers;
  readonly sources: SourceStore;
  readonly publicModules = new PublicModules();

  constructor(
    readonly options: SymbolOptions,
    readonly reporter: Reporter,
  ) {
    const downloads = new Downloads(options, reporter);
    this.cache = new SymbolCache(options.cache, reporter);
    this.servers = new SymbolServers(options, this.cache, downloads, reporter);
    this.binaries = new BinaryServers(options, this.cache, downloads, reporter);
    this.sources = new SourceStore(options, this.cache, downloads, reporter);
  }

  /**
   * Whether a path that a module names may be looked at. Windows connects to the computer in a path such as
   * `\\host\share`, and offers it the user's credentials.
   */
  readonly mayOpen = (file: string): boolean => {
    if (!this.options.isUntrusted || !platform.paths.isRemote?.(file)) return true;
    const foldCase = (name: string): string => platform.paths.foldCase(name);
    return this.options.folders.some((folder) =>
      foldCase(path.resolve(file)).startsWith(foldCase(path.join(folder, path.sep))),
    );
  };
}
