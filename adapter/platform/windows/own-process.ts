import { cRuntime, type OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

export const ownProcess: OwnProcess = {
  ...cRuntime('ucrtbase.dll'),
  probeMemory: probeOwnMemory,
  copyMemory: probeOwnMemory,
};
