import { attempt } from '../../errors/failure';
import type { Target } from '../../target/target';

/** Keeps every thread where it is when the program is continued. `action` may thaw some. Afterwards each is as before. */
export function whileAllFrozen<T>(target: Target, action: () => T): T {
  const before = [...target.threads.values()].map((thread) => ({
    thread,
    wasFrozen: attempt(() => thread.native.isFrozen) === true,
  }));
  for (const { thread } of before) target.setFrozen(thread, true);
  try {
    return action();
  } finally {
    for (const { thread, wasFrozen } of before) target.setFrozen(thread, wasFrozen);
  }
}
