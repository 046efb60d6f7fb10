import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { debuggingLibrary, type Runtime } from './find-runtime';

const stride = 16_384;

/**
 * Not a number if the library does not tell. The version lies near the end of the file, and to read all of that would
 * delay every start.
 */
export function majorVersionOf({ libraryFolder }: Pick<Runtime, 'libraryFolder'>): number {
  const file = openSync(path.join(libraryFolder, debuggingLibrary), 'r');
  try {
    const chunk = Buffer.allocUnsafe(2 * stride);
    for (let end = fstatSync(file).size; end > 0; end -= stride) {
      const count = readSync(file, chunk, 0, chunk.length, Math.max(0, end - stride));
      const major = /@\(#\)Version (\d+)\./.exec(chunk.toString('latin1', 0, count))?.[1];
      if (major) return Number(major);
    }
    return NaN;
  } finally {
    closeSync(file);
  }
}
