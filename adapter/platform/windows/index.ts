import { release } from 'node:os';
import type { Platform } from '../platform';
import { x64 } from '../x64';
import { microsoftX64 } from '../x64/microsoft';
import { aids } from './aids';
import { gate } from './gate';
import { launcher } from './launcher';
import { ownProcess } from './own-process';
import { paths } from './paths';
import { processes } from './processes';
import { runtimes } from './runtimes';
import { sharing } from './sharing';

export const windowsX64: Platform = {
  describe: () => `Windows x64 ${release()}`,
  paths,
  processes,
  ownProcess,
  runtimes,
  launcher,
  gate,
  sharing,
  processor: x64,
  callingConvention: microsoftX64,
  aids,
};
