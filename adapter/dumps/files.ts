import { isFile } from '../launch/files';
import { FileSource } from '../symbols/file-source';
import type { ImageFormat } from './dump';

/** Nothing unless it is a plain file that can be read: a dump can name a pipe or a device. */
export function openIfFile(file: string): FileSource | undefined {
  try {
    return isFile(file) ? new FileSource(file) : undefined;
  } catch {
    return undefined;
  }
}

export function idOfFile(format: ImageFormat, file: string): string | undefined {
  using source = openIfFile(file);
  return source && format.idOf(source);
}
