import { createHash } from 'node:crypto';
import path from 'node:path';
import { attempt } from '../errors/failure';
import { placeNotes } from '../errors/symbols';
import type { CodeView, PdbChecksum } from '../metadata/pe-image';
import { PortablePdb } from '../metadata/portable-pdb';

const knownAlgorithm = /^SHA(1|256|384|512)$/i;

/** Whether a name that a dll gives can stand as one part of a path. */
export const isPlainName = (name: string): boolean =>
  !/^\.*$|[/\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= 200;

/** The PDB that a dll asks for. */
export class WantedPdb {
  readonly name: string;
  private readonly checksums: PdbChecksum[];

  constructor(
    private readonly codeView: CodeView,
    checksums: PdbChecksum[],
  ) {
    this.name = path.win32.basename(codeView.path);
    this.checksums = checksums.filter(({ algorithm }) => knownAlgorithm.test(algorithm));
  }

  get buildPath(): string {
    return this.codeView.path;
  }

  /** The parts of its path on a server and in the cache. Nothing if its name could escape that folder. */
  get key(): string[] | undefined {
    const name = this.name.toLowerCase();
    return isPlainName(name) ? [name, `${this.codeView.guid.replaceAll('-', '')}FFFFFFFF`, name] : undefined;
  }

  /** NuGet's server refuses a request without this. */
  get checksumHeader(): string | undefined {
    const values = this.checksums.map(({ algorithm, checksum }) => `${algorithm}:${checksum.toString('hex')}`);
    return values.join(';') || undefined;
  }

  /** The PDB in these bytes, or why they are not it. */
  open(bytes: Buffer): PortablePdb | string {
    const pdb = attempt(() => new PortablePdb(bytes));
    if (pdb) return pdb.id.equals(this.codeView.pdbId) ? pdb : placeNotes.otherBuild;
    const start = bytes.toString('utf8', 0, 64).trimStart();
    if (start.startsWith('Microsoft C/C++')) return placeNotes.windowsPdb;
    return start.startsWith('<') ? placeNotes.webPage : placeNotes.notPdb;
  }

  /** The same for bytes from a server, now or earlier. */
  openDownloaded(bytes: Buffer): PortablePdb | string {
    const pdb = this.open(bytes);
    return typeof pdb !== 'string' && this.isAltered(pdb, bytes) ? placeNotes.altered : pdb;
  }

  /** Many older dlls have no checksum, and the id must do. */
  isAltered({ id, idOffset }: PortablePdb, bytes: Buffer): boolean {
    const fits = ({ algorithm, checksum }: PdbChecksum): boolean =>
      createHash(algorithm)
        .update(bytes.subarray(0, idOffset))
        .update(Buffer.alloc(id.length))
        .update(bytes.subarray(idOffset + id.length))
        .digest()
        .equals(checksum);
    return this.checksums.length > 0 && !this.checksums.some(fits);
  }
}
