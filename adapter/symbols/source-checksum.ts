import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { createHash } from 'node:crypto';
import type { Document } from '../metadata/portable-pdb';
import { readIfFile } from './files';

/** The file as it is, and with each kind of line end: a checkout on another system changes those and nothing else. */
function* spellings(bytes: Buffer): Generator<Buffer> {
  yield bytes;
  const encoding = getBOMEncoding(bytes) === 'utf-16le' ? 'utf16le' : 'latin1';
  const text = bytes.toString(encoding);
  for (const lineEnd of ['\n', '\r\n']) yield Buffer.from(text.replace(/\r?\n/g, lineEnd), encoding);
}

export const hasChecksum = ({ hashAlgorithm, hash }: Document): boolean => !!hashAlgorithm && hash.length > 0;

/** Whether this is known to be the text that was compiled. */
export function isTextOf({ hashAlgorithm, hash }: Document, bytes: Buffer): boolean {
  if (!hashAlgorithm) return false;
  for (const spelling of spellings(bytes)) {
    if (createHash(hashAlgorithm).update(spelling).digest().equals(hash)) return true;
  }
  return false;
}

export function readSourceFile(file: string): Buffer | undefined {
  try {
    return readIfFile(file);
  } catch {
    return undefined;
  }
}

/** `unknown` where there is no checksum, or no file to read. */
export function compareWithFile(document: Document, file: string): 'same' | 'different' | 'unknown' {
  const bytes = hasChecksum(document) ? readSourceFile(file) : undefined;
  if (!bytes) return 'unknown';
  return isTextOf(document, bytes) ? 'same' : 'different';
}
