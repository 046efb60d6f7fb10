import { criticalSectionFlags, lockFlags, type LockSystem } from '../lock-probe';
import { staticsOf } from './elf';
import { isBusy, threadName } from './procfs';

const mutexSize = process.arch === 'arm64' ? 48 : 40;

export const locks: LockSystem = {
  layouts: {
    // A critical section of the runtime's own make, with a pthread mutex in it.
    8: { flags: criticalSectionFlags, holder: 0x50 + mutexSize },
    // A pthread mutex.
    10: { flags: lockFlags, holder: 0x38, isRecursive: 0x30 },
  },
  staticsOf: (read, base) => staticsOf(read, base, 'zeroed'),
  threadName,
  isBusy,
};
