import { readFileSync } from 'node:fs';
import { fileUnusable, unknownEncoding } from '../../errors/configuration';

/** The text of a file as any editor may have saved it, with no byte order mark and with `\n` for each line's end. */
export function readTextFile(file: string, key: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw fileUnusable(key, file, error as Error);
  }
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r*\n|\r/g, '\n');
  // A legacy code page cannot be told from its bytes, and a wrong guess would change a value silently.
  const undecoded = text.search(/[\uFFFD\0]/);
  if (undecoded >= 0) throw unknownEncoding({ file, line: lineAt(text, undecoded) });
  return text;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** These files start with an ASCII character, so UTF-16 shows by a zero byte even where it has no mark. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
