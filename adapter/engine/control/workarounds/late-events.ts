// A thread that is about to report a throw, a log message or a module first checks that a debugger is attached, and then
// waits for the runtime's lock, which is taken for as long as the program is synchronized. If the debugger detaches
// meanwhile, the thread sends its event all the same, and suspends the program for a `Continue` that never comes.
// So before a detach such events are turned off where they can be, and the threads that may be waiting get to send them.
import { disposeAll } from '../../../cordebug/com';
import { attempt } from '../../../errors/failure';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { CallbackPump } from '../callback-pump';

/** In milliseconds. `whole` is for a program whose loads follow each other without end. */
const Limit = { poll: 1, whole: 2000 };
/** A load can wait for any length of time, on a file or on the program's own code. */
const mostQuietTurns = 3;
/** One tick can be a matter of rounding. To send an event takes a thread far less than the whole of a second one. */
const ticksOfProgress = 2;
/** A sleeper may be waiting for a thread that was looked at just before it woke. */
const looksAtRest = 3;

export class LateEvents {
  /** Those that may have passed the check before their kind of event was turned off. */
  private senders: Thread[] = [];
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

  /** The other threads are frozen, so that they bring about no new events and the program does not end. */
  private flushSenders(): boolean {
    const { freezer } = this.pump;
    const senders = this.senders.filter((thread) => !freezer.isFrozen(thread));
    this.senders = [];
    if (senders.length === 0) return false;
    freezer.runOnly(senders, () => {
      while (this.mayGoOn && this.runUntilEvent());
    });
    return true;
  }

  /** The runtime lists an assembly some time before it reports it, but does not tell which thread loads it. */
  private flushLoads(): boolean {
    const { process, modules, threads } = this.target;
    // The loader is native code, in which a thread goes on while the program is synchronized.
    this.waitForProgress([...threads.keys()], () => true);
    const isLoading = (attempt(() => process.assemblyCount) ?? 0) > modules.count;
    if (!isLoading || this.quietTurns === mostQuietTurns) return false;
    if (!this.runUntilEvent()) this.quietTurns++;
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
