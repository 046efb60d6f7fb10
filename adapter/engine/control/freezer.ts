// The runtime has one flag for each thread, and several parts of the engine freeze threads at the same time. If each set
// the flag itself, one could undo what another needs, or leave a thread frozen for good. So they only say what they need,
// and the flags are set from that just before the program runs.
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';

export class Freezer {
  private readonly holds = new Set<ReadonlySet<Thread>>();
  /** The threads that `runOnly` keeps frozen, while it lasts. */
  private bystanders: ReadonlySet<Thread> | undefined;
  /** Those whose flag is set. */
  private frozen = new Set<Thread>();

  constructor(private readonly target: Pick<Target, 'threads' | 'setFrozen'>) {}

  /** A thread is frozen for as long as it is in this set or in another such. The set stays the caller's to change. */
  hold(threads: ReadonlySet<Thread>): Disposable {
    this.holds.add(threads);
    return { [Symbol.dispose]: () => void this.holds.delete(threads) };
  }

  /** During `action` these threads run even if they are held, as do new ones. All others are frozen. */
  runOnly<T>(running: readonly Thread[], action: () => T): T {
    const before = this.bystanders;
    this.bystanders = new Set([...this.target.threads.values()].filter((thread) => !running.includes(thread)));
    try {
      return action();
    } finally {
      this.bystanders = before;
    }
  }

  isFrozen(thread: Thread): boolean {
    return this.inForce.some((threads) => threads.has(thread));
  }

  /** The program must be synchronized. */
  apply(): void {
    const wanted = new Set<Thread>();
    for (const threads of this.inForce) for (const thread of threads) wanted.add(thread);
    for (const thread of this.frozen) if (!wanted.has(thread)) this.target.setFrozen(thread, false);
    for (const thread of wanted) if (!this.frozen.has(thread)) this.target.setFrozen(thread, true);
    this.frozen = wanted;
  }

  private get inForce(): ReadonlySet<Thread>[] {
    return this.bystanders ? [this.bystanders] : [...this.holds];
  }
}
