// The runtime's own library for culture data, loaded into this process. Its functions only look things up in ICU, so
// with the same ICU they answer here as they would in the program.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { addon, type NativeArgument } from '../addon';
import type { Icu } from '../aids';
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
  const icu = new GlobalizationLibrary(addon().openLibrary(file));
  if (icu.call('LoadICU') === 0) return undefined;
  return inProgram === undefined || inProgram === icuFileOf(process.pid) ? icu : undefined;
}

class GlobalizationLibrary implements Icu {
  private readonly collators = new Map<string, bigint>();

  constructor(private readonly library: number) {}

  call(name: string, ...args: NativeArgument[]): number {
    return addon().callFunction(this.addressOf(name), ...args);
  }

  collect(name: string, ...args: NativeArgument[]): { result: number; texts: string[] } {
    return addon().callCollecting(this.addressOf(name), ...args);
  }

  collator(locale: string): bigint {
    let handle = this.collators.get(locale);
    if (handle === undefined) {
      const place = Buffer.alloc(8);
      this.call('GetSortHandle', Buffer.from(`${locale}\0`), place);
      this.collators.set(locale, (handle = place.readBigUInt64LE()));
    }
    return handle;
  }

  private addressOf(name: string): number {
    return addon().findExport(this.library, `GlobalizationNative_${name}`);
  }
}
