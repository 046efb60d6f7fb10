// A thread that is about to report a throw, a log message or a module first checks that a debugger is attached, and then
// waits for the runtime's lock, which is taken for as long as the program is synchronized. If the debugger detaches
// meanwhile, the thread sends its event all the same, and suspends the program for a `Continue` that never comes.
// So before a detach such events are turned off where they can be, and the threads that may be waiting get to send them.
import { disposeAll } from '../../../cordebug/com';
import { attempt } from '../../../errors/failure';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { CallbackPump } from '../callback-pump';

/** In milliseconds. `whole` is for a program that keeps starting threads which load. */
const Limit = { poll: 1, whole: 2000 };
/** A load can wait for any length of time, on a file or on the program's own code. */
const mostQuietTurns = 3;
/** A throw or a load is reported in up to this many events. */
const mostEventsInRow = 4;
/** One tick can be a matter of rounding. To send an event takes a thread far less than the whole of a second one. */
const ticksOfProgress = 2;
/** A sleeper may be waiting for a thread that was looked at just before it woke. */
const looksAtRest = 3;

export class LateEvents {
  /** Those that may have passed the check before their kind of event was turned off. */
  private senders: Thread[] = [];
  /** Those that have just reported a load, and are kept from beginning another. */
  private readonly loaders = new Set<Thread>();
  private quietTurns = 0;
  private readonly deadline = performance.now() + Limit.whole;

  /** The program is synchronized before and after each method. No code may be marked as the user's any more. */
  constructor(
    private readonly target: Target,
    private readonly pump: CallbackPump,
  ) {
    if (!this.needCare) return;
    target.live.controller.reportExceptionsOutsideUserCode(false);
    target.live.controller.enableLogMessages(false);
    this.senders = [...target.threads.values()].filter((thread) => attempt(() => throwsOrLogs(target, thread)));
  }

  /** Lets the threads that may be waiting to send an event do so. False if there is none, and the program has not run. */
  flush(): boolean {
    return this.needCare && (this.flushSenders() || this.flushLoads());
  }

  private get needCare(): boolean {
    return this.mayGoOn && this.target.profile.assumes('lateEvents');
  }

  private get mayGoOn(): boolean {
    return !this.pump.hasEnded && performance.now() < this.deadline;
  }

  private get isLoading(): boolean {
    const { process, modules } = this.target;
    return (attempt(() => process.assemblyCount) ?? 0) > modules.count;
  }

  private flushSenders(): boolean {
    const senders = this.senders.splice(0);
    if (senders.length > 0) this.letReport(senders, () => true);
    return senders.length > 0;
  }

  /** The runtime lists an assembly some time before it reports it, but does not tell which thread loads it. */
  private flushLoads(): boolean {
    const { threads } = this.target;
    // The loader is native code, in which a thread goes on while the program is synchronized.
    this.waitForProgress([...threads.keys()], () => true);
    if (!this.isLoading || this.quietTurns === mostQuietTurns) return false;
    const others = [...threads.values()].filter((thread) => !this.loaders.has(thread));
    if (this.letReport(others, () => this.isLoading)) return true;
    this.quietTurns++;
    // The load may be waiting for one of them.
    this.loaders.clear();
    return true;
  }

  /**
   * False if none of these threads had anything to report. One that has reported goes on to cause new events, and a report
   * need not name its thread. So they are halved, while `isNeeded`, until each that reports has run alone.
   */
  private letReport(threads: Thread[], isNeeded: () => boolean): boolean {
    const { freezer } = this.pump;
    const { modules } = this.target;
    const free = threads.filter((thread) => !freezer.isFrozen(thread));
    const run = (): boolean => this.mayGoOn && freezer.runOnly(free, () => this.runUntilEvent());
    const known = modules.count;
    if (!run()) return false;
    if (free.length > 1) {
      for (const half of [free.slice(0, free.length / 2), free.slice(free.length / 2)])
        if (isNeeded()) this.letReport(half, isNeeded);
      return true;
    }
    for (let events = 1; events < mostEventsInRow && modules.count === known && run();) events++;
    if (modules.count !== known) for (const thread of free) this.loaders.add(thread);
    return true;
  }

  /** False if every thread has had its chance, and none has sent one. */
  private runUntilEvent(): boolean {
    const { target, pump } = this;
    disposeAll(pump.pending.splice(0));
    pump.release();
    this.waitForProgress(target.live.systemThreadIds(), () => !pump.isSynchronized);
    const wasSent = pump.isSynchronized;
    pump.synchronize();
    pump.unblock();
    return wasSent;
  }

  /** Until each thread has used the processor, or those that have not are all asleep. */
  private waitForProgress(ids: number[], goesOn: () => boolean): void {
    const { live } = this.target;
    let unproven = ids.map((id) => ({ id, enough: live.processorTime(id) + ticksOfProgress }));
    for (let looks = 0; looks < looksAtRest && goesOn() && this.mayGoOn;) {
      unproven = unproven.filter(({ id, enough }) => live.processorTime(id) < enough);
      looks = unproven.some(({ id }) => !live.isAsleep(id)) ? 0 : looks + 1;
      this.pump.take(Limit.poll);
    }
  }
}

function throwsOrLogs({ modules }: Target, thread: Thread): boolean {
  using exception = thread.native.currentException();
  if (exception) return true;
  const { top } = thread;
  return (
    top !== undefined &&
    top.module === modules.core &&
    top.definition.owner.fullName.startsWith('System.Diagnostics.Debug')
  );
}
