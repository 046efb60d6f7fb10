import type { Platform } from '../platform';
import { x64 } from '../x64';
import { systemV } from '../x64/system-v';
import { aids } from './aids';
import { launcher } from './launcher';
import { ownProcess } from './own-process';
import { paths } from './paths';
import { processes } from './processes';
import { runtimes } from './runtimes';

export const linuxX64: Platform = {
  describe() {
    const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
    return `Linux x64, ${header.glibcVersionRuntime ? `glibc ${header.glibcVersionRuntime}` : 'no glibc'}`;
  },
  paths,
  processes,
  ownProcess,
  runtimes,
  launcher,
  processor: x64,
  callingConvention: systemV,
  aids,
};
