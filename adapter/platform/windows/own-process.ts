import { createWriteStream } from 'node:fs';
import { cRuntime, type OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

export const ownProcess: OwnProcess = {
  ...cRuntime('ucrtbase.dll'),
  // Here `process.stdout` blocks on a full pipe.
  openOutput: () => createWriteStream('', { fd: 1 }),
  probeMemory: probeOwnMemory,
  copyMemory: probeOwnMemory,
};
