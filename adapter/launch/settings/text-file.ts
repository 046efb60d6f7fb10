import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync } from 'node:fs';
import { fileUnusable, unknownEncoding } from '../../errors/configuration';

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark. Every line ends in `\n`. */
export function readTextFile(file: string, key: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw fileUnusable(key, file, error as Error);
  }
  const text = legacyHookDecode(bytes).replace(/\r*\n|\r/g, '\n');
  // A legacy code page cannot be told from its bytes, and a wrong guess would change a value silently.
  const undecoded = text.search(/[\uFFFD\0]/);
  if (undecoded >= 0) throw unknownEncoding({ file, line: lineAt(text, undecoded) });
  return text;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
