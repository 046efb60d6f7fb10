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
