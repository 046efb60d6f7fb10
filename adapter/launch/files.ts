import { accessSync, constants, statSync, type Stats } from 'node:fs';

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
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
