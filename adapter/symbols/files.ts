import { readdirSync, readFileSync } from 'node:fs';
import { isFile } from '../launch/files';

/** Nothing unless it is a plain file: a dll or a PDB can name a pipe or a device, whose reading never ends. */
export function readIfFile(file: string): Buffer | undefined {
  return isFile(file) ? readFileSync(file) : undefined;
}

/** Empty for what cannot be read as a folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Empty for what cannot be read as JSON. For files that tools write, whose absence only means that less is known. */
export function readJsonIfFile<Content>(file: string): Partial<Content> {
  try {
    return { ...(JSON.parse(new TextDecoder().decode(readIfFile(file))) as Content) };
  } catch {
    return {};
  }
}
