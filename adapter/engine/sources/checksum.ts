import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Document } from '../../metadata/portable-pdb';

/** The file as it is, and with each kind of line end: a checkout on another system changes those and nothing else. */
function* spellings(bytes: Buffer): Generator<Buffer> {
  yield bytes;
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
  const text = bytes.toString(encoding);
  for (const lineEnd of ['\n', '\r\n']) yield Buffer.from(text.replace(/\r?\n/g, lineEnd), encoding);
}

/** Whether this is the text that was compiled. `unknown` where there is no checksum, or no file to read. */
export function compareWithFile(document: Document, file: string): 'same' | 'different' | 'unknown' {
  const { hashAlgorithm, hash } = document;
  if (!hashAlgorithm || hash.length === 0) return 'unknown';
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch {
    return 'unknown';
  }
  for (const spelling of spellings(bytes)) {
    if (createHash(hashAlgorithm).update(spelling).digest().equals(hash)) return 'same';
  }
  return 'different';
}
