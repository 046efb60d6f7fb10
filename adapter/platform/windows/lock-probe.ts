import { criticalSectionFlags, lockFlags, type LockSystem } from '../lock-probe';
import { dataSections } from './pe';
import { isAsleep, threadName } from './threads';

/** From a CRITICAL_SECTION's owning thread to its end. */
const holder = 24;

export const locks: LockSystem = {
  layouts: { 8: { flags: criticalSectionFlags, holder }, 10: { flags: lockFlags, holder } },
  staticsOf: dataSections,
  threadName: (_, threadId) => threadName(threadId),
  isBusy: (_, threadId) => !isAsleep(threadId),
};
