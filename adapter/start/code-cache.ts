import fs from 'node:fs';
import path from 'node:path';
import { isFastPathOn } from '../platform/fast-paths';
import { compiledCodeKind, isOwnFile, userCacheFolder } from '../platform/user-cache';

const checksumSize = 4;

/** Its module is not loaded before the engine's thread has been started. */
const crc32 = (bytes: Buffer, start?: number): number => process.getBuiltinModule('node:zlib').crc32(bytes, start);

/** What V8 has compiled of one bundle. Whatever goes wrong here costs only time. */
export class CodeCache {
  private readonly file: string | undefined;
  private readonly sourceChecksum: number;

  constructor(name: string, source: Buffer) {
    const folder = isFastPathOn('code') ? quietly(userCacheFolder) : undefined;
    this.file = folder && path.join(folder, 'sharpstep', `${name}-${compiledCodeKind}.code`);
    this.sourceChecksum = crc32(source);
  }

  /** V8 trusts what it is given, so a file that is damaged, outdated or another user's is passed over. */
  read(): Buffer | undefined {
    const { file } = this;
    const bytes = file && quietly(() => isOwnFile(file) && fs.readFileSync(file));
    if (!bytes || bytes.length <= checksumSize) return undefined;
    const code = bytes.subarray(0, -checksumSize);
    return crc32(code, this.sourceChecksum) === bytes.readUInt32LE(code.length) ? code : undefined;
  }

  write(code: Buffer): void {
    const { file } = this;
    if (!file) return;
    const checksum = Buffer.alloc(checksumSize);
    checksum.writeUInt32LE(crc32(code, this.sourceChecksum));
    // Two writers can spoil the file, which the checksum shows; a temporary one could be left behind by a kill.
    quietly(() => {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(file, Buffer.concat([code, checksum]), { mode: 0o600 });
    });
  }
}

function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
