import { NativeLibrary } from '../native-library';
import { cRuntime, type OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

export const libc = NativeLibrary.exportsOf('libc.so.6');

const MallocOption = { trimThreshold: -1, topPad: -2, mapThreshold: -3, mostArenas: -8 };

export const ownProcess: OwnProcess = {
  ...cRuntime('libm.so.6'),
  openOutput: () => process.stdout,
  // Once a large block has been freed, as a bundle's text is, glibc keeps twice that size in each thread's arena.
  returnFreedMemory() {
    libc.call('mallopt', MallocOption.mapThreshold, 2 ** 18);
    libc.call('mallopt', MallocOption.trimThreshold, 2 ** 17);
    libc.call('mallopt', MallocOption.topPad, 2 ** 15);
    libc.call('mallopt', MallocOption.mostArenas, 1);
    libc.call('malloc_trim', 0);
  },
  probeMemory: probeOwnMemory,
  copyMemory(pointer, size) {
    const bytes = Buffer.alloc(size);
    libc.call('memcpy', bytes, pointer, size);
    return bytes;
  },
};
