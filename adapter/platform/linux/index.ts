import { arm64 } from '../arm64';
import { aapcs } from '../arm64/aapcs';
import { linuxArm64Patches } from '../code-patches/linux-arm64';
import { linuxX64Patches } from '../code-patches/linux-x64';
import type { Platform } from '../platform';
import { x64 } from '../x64';
import { systemV } from '../x64/system-v';
import { aids } from './aids';
import { openCodeAccess } from './code-access';
import { decoderTables, lookupPatch, patcherOf } from './code-patches';
import { gate } from './gate';
import { launcher } from './launcher';
import { ownProcess } from './own-process';
import { paths } from './paths';
import { processes } from './processes';
import { memoryMapOf } from './procfs';
import { runtimes } from './runtimes';
import { sharing } from './sharing';

const linux = {
  describe() {
    const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
    return `Linux ${process.arch}, ${header.glibcVersionRuntime ? `glibc ${header.glibcVersionRuntime}` : 'no glibc'}`;
  },
  paths,
  processes,
  ownProcess,
  runtimes,
  launcher,
  gate,
  sharing,
};

export const linuxX64: Platform = {
  ...linux,
  processor: x64,
  callingConvention: systemV,
  aids: { ...aids, codePatches: patcherOf(linuxX64Patches), decoderTables, lookupPatch, codeAccess: openCodeAccess },
};

export const linuxArm64: Platform = {
  ...linux,
  processor: arm64,
  callingConvention: aapcs,
  aids: { ...aids, codePatches: patcherOf(linuxArm64Patches) },
};

export const usesMusl = (): boolean => memoryMapOf(process.pid).includes('/ld-musl-');
