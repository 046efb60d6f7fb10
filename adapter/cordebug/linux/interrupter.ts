import type { RuntimeProfile } from '../../runtime/profile';
import { addon } from '../addon';

/**
 * Runs `hold`, and on .NET 8 signals the threads that are slow to halt. Later runtimes do that themselves, and .NET 9
 * crashes if the signal reaches a thread that it does not know.
 */
export function whileInterrupting(
  profile: RuntimeProfile,
  pid: number,
  threadIds: Iterable<number>,
  hold: () => void,
): void {
  if (profile.assumes('loopingThreads')) addon().whileInterrupting(pid, Int32Array.from(threadIds), hold);
  else hold();
}
