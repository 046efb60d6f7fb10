import { readFileSync, type Stats, statSync } from 'node:fs';

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Nothing unless it is a plain file: a dll or a PDB can name a pipe or a device, whose reading never ends. */
export function readIfFile(file: string): Buffer | undefined {
  return statOf(file)?.isFile() ? readFileSync(file) : undefined;
}
