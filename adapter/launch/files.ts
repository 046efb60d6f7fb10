import { accessSync, constants, statSync, type Stats } from 'node:fs';
import path from 'node:path';
import { workingFolderMissing } from '../errors/launch';

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function allows(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}

export const isFile = (file: string): boolean => statOf(file)?.isFile() ?? false;
export const isFolder = (file: string): boolean => statOf(file)?.isDirectory() ?? false;
export const isExecutable = (file: string): boolean => isFile(file) && allows(file, constants.X_OK);
export const isWritableFolder = (file: string): boolean => isFolder(file) && allows(file, constants.W_OK);

/** A path from a project's files, which may have been written on Windows. */
export const resolvePath = (folder: string, written: string): string =>
  path.resolve(folder, written.replaceAll('\\', '/'));

/** `setting` says where the folder was named. */
export function existingFolder(folder: string, setting: string): string {
  if (!isFolder(folder)) throw workingFolderMissing(folder, setting);
  return folder;
}
