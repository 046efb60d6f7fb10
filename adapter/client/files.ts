import fs from 'node:fs';
import path from 'node:path';

/** On Windows neither the case of a letter nor the kind of a slash counts. */
export const isSamePath = (one: string, other: string): boolean => path.relative(one, other) === '';

export function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

/** A folder that may not be read counts as empty. */
export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
