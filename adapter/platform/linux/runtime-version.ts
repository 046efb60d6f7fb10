import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { libraries } from './libraries';

const stride = 16_384;

/** What a build from source states, unless it was given a version. */
const placeholder = 42;

/** Not a number if neither the library nor the name of its folder tells. */
export function majorVersionIn(libraryFolder: string): number {
  const stated = statedIn(libraryFolder);
  if (stated !== undefined && stated !== placeholder) return stated;
  return Number(/^(\d+)\.\d+\.\d+/.exec(path.basename(libraryFolder))?.[1]);
}

/** The version lies near the end of the file, and to read all of that would delay every start. */
function statedIn(libraryFolder: string): number | undefined {
  const file = openSync(path.join(libraryFolder, libraries.debugging), 'r');
  try {
    const chunk = Buffer.allocUnsafe(2 * stride);
    for (let end = fstatSync(file).size; end > 0; end -= stride) {
      const count = readSync(file, chunk, 0, chunk.length, Math.max(0, end - stride));
      const major = /@\(#\)Version (\d+)\./.exec(chunk.toString('latin1', 0, count))?.[1];
      if (major) return Number(major);
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}
