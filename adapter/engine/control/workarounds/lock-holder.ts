// The runtime can halt a thread for the debugger while that thread holds the lock over all breakpoints: as it starts,
// or first enters a precompiled method that has one (dotnet/runtime issue 65047). The runtime's debugger thread would
// then wait for good at our next breakpoint, step or func-eval. So the holder is first let run, alone, until it lets go.
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { CallbackPump } from '../callback-pump';

/** In milliseconds. `toRest` is short, as a thread in native code does not halt at all. */
const Limit = { toLetGo: 2000, toRest: 200, poll: 1 };
/** A thread can be halted with the lock again, in its next method. */
const mostTurns = 50;

export class LockHolder {
  constructor(
    private readonly target: Target,
    private readonly pump: CallbackPump,
  ) {}

  /**
   * The program is synchronized before and after. Gives the threads that have moved, of those that the runtime has
   * reported.
   */
  letFinish(): Thread[] {
    const { target, pump } = this;
    const probe = target.live.lockProbe;
    if (!probe) return [];
    const moved = new Set<Thread>();
    for (let turn = 0; turn < mostTurns && pump.isSynchronized && !pump.hasEnded; turn++) {
      const id = probe.holder;
      if (id === undefined || probe.isHelperThread(id)) break;
      const holds = (): boolean => probe.holder === id;
      // Mostly it is only passing through, in the runtime's own code, where it is not halted for the debugger.
      this.waitWhile(() => holds() && probe.isBusy(id), Limit.toLetGo);
      if (!holds()) continue;
      const thread = target.threads.get(id);
      if (thread) moved.add(thread);
      if (!this.runAlone(id, holds)) break;
      // It may be on its way to the lock once more.
      this.waitWhile(() => probe.isBusy(id), Limit.toRest);
    }
    for (const thread of moved) thread.moved();
    return [...moved];
  }

  /** Tells whether the thread got anywhere. */
  private runAlone(id: number, holds: () => boolean): boolean {
    const { target, pump } = this;
    pump.drain();
    if (!holds()) return true;
    const thread = target.threads.get(id);
    return pump.freezer.runOnly(thread ? [thread] : [], () => {
      try {
        pump.release();
        return this.waitWhile(() => holds() && !pump.isSynchronized, Limit.toLetGo);
      } finally {
        pump.synchronize();
      }
    });
  }

  /** Tells whether the wait ended in time. */
  private waitWhile(goesOn: () => boolean, limit: number): boolean {
    const deadline = performance.now() + limit;
    while (!this.pump.hasEnded && goesOn()) {
      if (performance.now() > deadline) return false;
      this.pump.take(Limit.poll);
    }
    return true;
  }
}
