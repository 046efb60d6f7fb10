import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import path from 'node:path';
import { attempt } from '../errors/failure';
import { sourceUnavailable, symbolLog, transferNotes, undecodedSource } from '../errors/symbols';
import type { Document, PortablePdb } from '../metadata/portable-pdb';
import type { Downloads } from './http/downloads';
import { shownUrl } from './http/url';
import type { SymbolOptions } from './options';
import type { Reporter } from './report';
import { hasChecksum, isTextOf, readSourceFile } from './source-checksum';
import { SourceLink } from './source-link';
import type { SymbolCache } from './symbol-cache';
import { isAllowed } from './wildcard';

/** The text of a document that is no file on this machine. Nothing is fetched before `read`. */
export interface SourceText {
  /** Where it comes from, in a few words. */
  origin: string;
  read(): Promise<string>;
}

/** The sources that a PDB holds or points to. */
export class SourceStore {
  private readonly links = new WeakMap<PortablePdb, SourceLink>();

  constructor(
    private readonly options: Pick<SymbolOptions, 'sourceLink' | 'isUntrusted'>,
    private readonly cache: SymbolCache,
    private readonly downloads: Downloads,
    private readonly reporter: Reporter,
  ) {}

  embedded(pdb: PortablePdb, document: Document): SourceText | undefined {
    const bytes = attempt(() => pdb.embeddedSource(document));
    return bytes && { origin: 'embedded source', read: () => Promise.resolve(this.decode(document, bytes)) };
  }

  /** Nothing for a document without a checksum, as whatever came could not be told from the right text. */
  linked(pdb: PortablePdb, document: Document): SourceText | undefined {
    const link = this.links.get(pdb) ?? new SourceLink(attempt(() => pdb.sourceLink()));
    this.links.set(pdb, link);
    const url = link.urlOf(document.path);
    if (!url || !hasChecksum(document) || !isAllowed(url.href, this.options.sourceLink)) return undefined;
    return {
      origin: `Source Link, ${url.host}`,
      read: () => this.fetch(document, url).then((bytes) => this.decode(document, bytes)),
    };
  }

  private decode(document: Document, bytes: Buffer): string {
    const text = legacyHookDecode(bytes);
    if (text.includes('\uFFFD')) this.reporter.log('warning', undecodedSource(path.win32.basename(document.path)));
    return text;
  }

  private async fetch(document: Document, url: URL): Promise<Buffer> {
    const name = path.win32.basename(document.path);
    const file = this.cache.sourceFile(document);
    const cached = readSourceFile(file);
    if (cached && isTextOf(document, cached)) {
      this.reporter.log('debug', symbolLog.sourceCached(name));
      return cached;
    }
    const { sourceLink: rules, isUntrusted } = this.options;
    const result = await this.downloads.get(name, url, { rules, isUntrusted });
    if (result.kind !== 'body' || !isTextOf(document, result.bytes)) {
      const reason = result.kind === 'body' ? transferNotes.otherSource : result.reason;
      this.reporter.log('warning', symbolLog.notDownloaded(name, shownUrl(url), reason));
      throw sourceUnavailable(name, shownUrl(url), reason);
    }
    this.cache.store(file, result.bytes);
    this.reporter.log('info', symbolLog.downloaded(name, shownUrl(url)));
    return result.bytes;
  }
}
