import { attempt } from '../errors/failure';
import type { Target } from '../target/target';

/** Keeps every thread where it is when the program is continued. Disposing of the result leaves each as it was before. */
export function freezeAll(target: Target): Disposable {
  const before = [...target.threads.values()].map((thread) => ({
    thread,
    wasFrozen: attempt(() => thread.native.isFrozen) === true,
  }));
  for (const { thread } of before) target.setFrozen(thread, true);
  return {
    [Symbol.dispose]: () => {
      for (const { thread, wasFrozen } of before) target.setFrozen(thread, wasFrozen);
    },
  };
}
