import { dumpCompressed, foreignDump, notADump, unsupportedDump } from '../errors/dumps';
import { Core, processorOfCore } from './core';
import type { Dump } from './dump';
import type { DumpFile } from './dump-file';
import { elfMagic } from './elf';
import { Minidump, minidumpMagic } from './minidump';

const compressions = {
  gzip: '\x1f\x8b',
  zip: 'PK\x03\x04',
  zstd: '\x28\xb5\x2f\xfd',
  xz: '\xfd7zXZ',
  lz4: '\x04\x22\x4d\x18',
};
const machO = '\xcf\xfa\xed\xfe';

const inWords = (target: string): string => target.replace('linux-', 'Linux ').replace('win32-', 'Windows ');

/** `target` is the platform that can be opened here, such as `linux-x64`. */
export function readDump(file: DumpFile, target: string): Dump {
  const start = file.source.read(0, 8).toString('latin1');
  const requireTarget = (theirs: string): void => {
    if (theirs !== target) throw foreignDump(file.path, inWords(theirs), inWords(target));
  };
  if (start.startsWith(elfMagic)) {
    const processor = processorOfCore(file);
    requireTarget(`linux-${processor.name}`);
    return new Core(file, processor);
  }
  if (start.startsWith(minidumpMagic)) return new Minidump(file, requireTarget);
  if (start.startsWith(machO)) throw unsupportedDump(file.path, 'macOS');
  const [compression] = Object.entries(compressions).find(([, magic]) => start.startsWith(magic)) ?? [];
  throw compression ? dumpCompressed(file.path, compression) : notADump(file.path, start ? undefined : 'empty');
}
