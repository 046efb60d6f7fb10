import { NativeLibrary } from '../native-library';
import { cRuntime, type OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

export const libc = NativeLibrary.exportsOf('libc.so.6');

export const ownProcess: OwnProcess = {
  ...cRuntime('libm.so.6'),
  openOutput: () => process.stdout,
  probeMemory: probeOwnMemory,
  copyMemory(pointer, size) {
    const bytes = Buffer.alloc(size);
    libc.call('memcpy', bytes, pointer, size);
    return bytes;
  },
};
