/** The records in the user's cache. One that is damaged, of another release or of another user counts as none. */
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isOwnFile, userCacheFolder } from '../../../platform/user-cache';
import { statOf } from '../../files';
import { recorderFile } from './recorder';
import { namesIn, unlessFailing } from './stamps';

/** To be raised when a record's fields, or what goes into them, change. */
const format = 1;
const keptMs = 30 * 24 * 60 * 60 * 1000;
const digestLength = 64;

const digest = (...parts: (string | Buffer)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

export class Store {
  private readonly release = digest(String(format), fs.readFileSync(recorderFile));

  private constructor(readonly folder: string) {}

  static open(): Store | undefined {
    return unlessFailing(() => {
      const cache = userCacheFolder();
      if (!cache) return undefined;
      const folder = path.join(cache, 'sharpstep', 'builds');
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      return isOwnFile(folder) ? new Store(folder) : undefined;
    });
  }

  read(name: string): unknown {
    return unlessFailing(() => {
      const file = this.fileOf(name);
      const bytes = fs.readFileSync(file);
      const body = bytes.subarray(digestLength);
      const isSound = isOwnFile(file) && bytes.toString('latin1', 0, digestLength) === digest(this.release, name, body);
      return isSound ? (JSON.parse(body.toString()) as unknown) : undefined;
    });
  }

  /** A write that is cut short, or that another overlaps, shows in the digest. */
  write(name: string, record: object): void {
    const body = JSON.stringify(record);
    fs.writeFileSync(this.fileOf(name), digest(this.release, name, body) + body, { mode: 0o600 });
  }

  removeOld(): void {
    for (const file of namesIn(this.folder).map((name) => path.join(this.folder, name)))
      if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > keptMs) unlessFailing(() => fs.rmSync(file));
  }

  private fileOf(name: string): string {
    return path.join(this.folder, `${digest(name).slice(0, 32)}.record`);
  }
}

const cipher = 'aes-256-gcm';

export function seal(value: object, key: Buffer): string {
  const nonce = randomBytes(12);
  const sealing = createCipheriv(cipher, key, nonce);
  const text = Buffer.concat([sealing.update(JSON.stringify(value)), sealing.final()]);
  return [nonce, sealing.getAuthTag(), text].map((part) => part.toString('base64')).join(' ');
}

/** Nothing, with another key. */
export function unseal(sealed: string, key: Buffer): unknown {
  return unlessFailing(() => {
    const [nonce, tag, text] = sealed.split(' ').map((part) => Buffer.from(part, 'base64')) as [Buffer, Buffer, Buffer];
    const opening = createDecipheriv(cipher, key, nonce).setAuthTag(tag);
    return JSON.parse(Buffer.concat([opening.update(text), opening.final()]).toString()) as unknown;
  });
}
