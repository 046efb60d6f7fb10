import { existsSync } from 'node:fs';
import path from 'node:path';
import { addon } from '../addon';
import { Icu, icuPrefix } from '../icu';
import { type Address, wordIn } from '../memory';
import { NativeLibrary } from '../native-library';
import { libraries, modulesOf } from './find-runtime';
import { memoryOf } from './memory';
import { sectionsNamed } from './pe';
import { currentProcess } from './win32';

const wordSize = 8;

/** Windows's own is icu.dll, or icuuc.dll in older versions. One that a program brings along has its version in its name. */
const icuFilesOf = (pid: number): string[] =>
  modulesOf(pid).flatMap(({ file }) => (/^icu(uc.*)?\.dll$/i.test(path.basename(file)) ? file.toLowerCase() : []));

/** They are linked into the runtime, which does not export them. It has a table of their names and addresses instead. */
function functionsOf(runtime: string): NativeLibrary {
  const base = addon().openLibrary(runtime) as Address;
  const [constants] = sectionsNamed('.rdata', memoryOf(currentProcess), base);
  return NativeLibrary.foundBy((name) => {
    const nameAt = constants?.bytes.indexOf(`${icuPrefix}${name}\0`) ?? -1;
    if (!constants || nameAt < 0) return 0;
    const row = constants.bytes.indexOf(Buffer.from(BigUint64Array.of(BigInt(constants.start + nameAt)).buffer));
    return row < 0 ? 0 : wordIn(constants.bytes, row + wordSize);
  });
}

export function openIcu(runtimeFolder: string, pid: number): Icu | undefined {
  const runtime = path.join(runtimeFolder, libraries.runtime);
  const icu = existsSync(runtime) ? Icu.load(functionsOf(runtime)) : undefined;
  const own = icuFilesOf(process.pid);
  return icuFilesOf(pid).every((file) => own.includes(file)) ? icu : undefined;
}
