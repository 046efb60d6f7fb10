import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, symbolLog } from '../errors/symbols';
import type { Document } from '../metadata/portable-pdb';
import { statOf } from './files';
import type { Reporter } from './report';

const missLifetime = 24 * 60 * 60 * 1000;

/** PDBs lie as on a server, where other tools find them. What only Sharpstep reads lies apart, named by hashes. */
export class SymbolCache {
  private hasWarned = false;

  constructor(
    private readonly folder: string,
    private readonly reporter: Reporter,
  ) {}

  pdbFile(key: string[]): string {
    return path.join(this.folder, ...key);
  }

  sourceFile(document: Document): string {
    return path.join(this.folder, '.sharpstep', 'sources', document.hash.toString('hex'));
  }

  /** Tells whether it could. The file appears whole or not at all, so many processes may write and read it at once. */
  store(file: string, bytes: Buffer): boolean {
    const partial = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
    return this.writing(file, () => {
      try {
        fs.writeFileSync(partial, bytes, { flag: 'wx' });
        fs.renameSync(partial, file);
      } finally {
        fs.rmSync(partial, { force: true });
      }
    });
  }

  noteMiss(url: URL): void {
    const file = this.missFile(url);
    this.writing(file, () => fs.writeFileSync(file, ''));
  }

  isRecentMiss(url: URL): boolean {
    const noted = statOf(this.missFile(url))?.mtimeMs;
    return noted !== undefined && Math.abs(Date.now() - noted) < missLifetime;
  }

  private missFile(url: URL): string {
    return path.join(this.folder, '.sharpstep', 'misses', createHash('sha256').update(url.href).digest('hex'));
  }

  private writing(file: string, write: () => void): boolean {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      write();
      return true;
    } catch (error) {
      if (!this.hasWarned) this.reporter.log('warning', symbolLog.cacheUnwritable(this.folder, codeOf(error)));
      this.hasWarned = true;
      return false;
    }
  }
}
