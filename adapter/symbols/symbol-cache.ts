import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, symbolLog } from '../errors/symbols';
import { statOf } from '../launch/files';
import type { Document } from '../metadata/portable-pdb';
import { readJsonIfFile } from './files';
import type { Reporter } from './report';

const missLifetime = 24 * 60 * 60 * 1000;

/** A back-off: the time in which a server is not asked, after it has answered with this status. */
export interface Rest {
  status: number;
  until: number;
}

/** PDBs are stored in a symbol server's layout, for other tools too. Sharpstep's own records are apart, named by hashes. */
export class SymbolCache {
  private hasWarned = false;

  constructor(
    private readonly folder: string,
    private readonly reporter: Reporter,
  ) {}

  pdbFile(key: string[]): string {
    return path.join(this.folder, ...key);
  }

  /** For the debugging libraries of one build of the runtime. */
  runtimeFolder(id: string): string {
    return path.join(this.folder, '.sharpstep', 'runtimes', id);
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
    const file = this.recordFile('misses', url.href);
    this.writing(file, () => fs.writeFileSync(file, ''));
  }

  isRecentMiss(url: URL): boolean {
    const noted = statOf(this.recordFile('misses', url.href))?.mtimeMs;
    return noted !== undefined && Math.abs(Date.now() - noted) < missLifetime;
  }

  /** `client` stands for a server and what is sent to it. */
  noteRest(client: string, rest: Rest | undefined): void {
    const file = this.recordFile('rests', client);
    if (rest) this.store(file, Buffer.from(JSON.stringify(rest)));
    else if (statOf(file)) this.writing(file, () => fs.rmSync(file, { force: true }));
  }

  restOf(client: string): Rest | undefined {
    const { status, until } = readJsonIfFile<Rest>(this.recordFile('rests', client));
    return typeof status === 'number' && typeof until === 'number' ? { status, until } : undefined;
  }

  private recordFile(kind: 'misses' | 'rests', subject: string): string {
    return path.join(this.folder, '.sharpstep', kind, createHash('sha256').update(subject).digest('hex'));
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
