import { existsSync } from 'node:fs';
import path from 'node:path';
import { Icu, icuPrefix } from '../icu';
import { NativeLibrary } from '../native-library';
import { environmentOf, memoryMapOf } from './procfs';

const libraryName = 'libSystem.Globalization.Native.so';
const choosingVariables = ['LD_LIBRARY_PATH', 'CLR_ICU_VERSION_OVERRIDE', 'DOTNET_ICU_VERSION_OVERRIDE'];

const icuFileOf = (pid: number): string | undefined => /\/.*\/libicuuc\.so.*$/m.exec(memoryMapOf(pid))?.[0];

export function openIcu(runtimeFolder: string, pid: number): Icu | undefined {
  const file = path.join(runtimeFolder, libraryName);
  const variables = environmentOf(pid);
  const inProgram = icuFileOf(pid);
  // A program that has not loaded ICU yet will choose it by these variables.
  const choosesAlike = choosingVariables.every((name) => variables?.get(name) === process.env[name]);
  if (!existsSync(file) || !(inProgram ?? choosesAlike)) return undefined;
  const icu = Icu.load(NativeLibrary.exportsOf(file, icuPrefix));
  return inProgram === undefined || inProgram === icuFileOf(process.pid) ? icu : undefined;
}

export function openIcuOfDump(
  runtimeFolder: string,
  loaded: string[],
  isLoaded: (file: string) => boolean,
): Icu | undefined {
  const file = path.join(runtimeFolder, libraryName);
  const inProgram = loaded.find((name) => name.startsWith('libicuuc.so'));
  // A program that had not loaded ICU yet would have got its system's, which is this one if the C library is the same.
  const ownC = /\/.*\/libc\.so.*$/m.exec(memoryMapOf(process.pid))?.[0];
  if (!existsSync(file) || !(inProgram ?? (ownC && isLoaded(ownC)))) return undefined;
  const icu = Icu.load(NativeLibrary.exportsOf(file, icuPrefix));
  return inProgram === undefined || inProgram === path.basename(icuFileOf(process.pid) ?? '') ? icu : undefined;
}
