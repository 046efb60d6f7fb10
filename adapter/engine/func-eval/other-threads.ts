import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { CallbackPump } from '../control/callback-pump';
import type { RunControl } from '../control/run-control';
import type { ThreadEvents } from '../control/thread-events';
import { isIdle, waitsForWorkOf } from './awaited-work';

/** Who runs beside a func-eval: nobody, those that the user has no stop at, or the one that the stop is at too. */
export type Freedom = 'none' | 'bystanders' | 'all';

/** A thread that crashes ends the program with its next instruction. */
const isCrash = ({ exceptions }: ThreadEvents): boolean => exceptions.some(({ stage }) => stage === 'unhandled');

/**
 * The program's other threads during one func-eval. The program must be synchronized for each of these methods. To
 * dispose of it thaws them all.
 */
export class OtherThreads implements Disposable {
  freedom: Freedom = 'none';
  /** Those that were there before the func-eval, and have been let run. */
  readonly moved = new Set<Thread>();
  private readonly frozen = new Set<Thread>();
  private hold: Disposable | undefined;
  /** Those that were at the program's own work when the func-eval began. */
  private readonly busy = new Set<Thread>();
  /** What has been found to need a stop, or a func-eval of its own to decide. */
  private readonly waiting = new Set<ThreadEvents>();

  constructor(
    private readonly parts: { target: Target; control: RunControl },
    private readonly pump: CallbackPump,
    /** Nothing where it is the runtime's or the debugger's own work that runs. */
    private readonly caller: Thread | undefined,
    /** The one that the program is stopped at. */
    private readonly stopped: Thread | undefined,
  ) {}

  /** The ids of those that wait for their stops. The func-eval may be waiting for one of them. */
  get waitingIds(): number[] {
    return [...this.waiting].map(({ thread }) => thread.id);
  }

  freezeAllBut(...running: Thread[]): void {
    this.hold = this.pump.freezer.hold(this.frozen);
    for (const thread of this.parts.target.threads.values()) if (!running.includes(thread)) this.frozen.add(thread);
  }

  release(freedom: Freedom): void {
    if (this.freedom === 'none') {
      // One that waits for its stop already has been started by the func-eval.
      const started = new Set([...this.waiting].map(({ thread }) => thread));
      for (const thread of this.frozen) if (!started.has(thread) && !isIdle(thread)) this.busy.add(thread);
    }
    this.freedom = freedom;
    // The func-eval may only since have begun to wait for one of them.
    for (const events of this.waiting) if (!this.busy.has(events.thread)) this.waiting.delete(events);
    this.freezeReporters();
    const kept = new Set(this.pump.pending.map(({ thread }) => thread));
    for (const thread of this.frozen) {
      if (!kept.has(thread) && (thread !== this.stopped || freedom === 'all')) this.thaw(thread);
    }
  }

  /** A thread that has come to a stop waits there until the func-eval is over, even if the func-eval then never is. */
  freezeReporters(): void {
    if (this.pump.pending.some((events) => this.isNew(events))) {
      this.pump.drain();
      this.pump.unblock();
    }
    for (const events of this.pump.pending.splice(0)) {
      if (this.isNew(events) && this.mayGoOn(events)) {
        events[Symbol.dispose]();
        continue;
      }
      this.pump.pending.push(events);
      this.frozen.add(events.thread);
    }
  }

  [Symbol.dispose](): void {
    this.hold?.[Symbol.dispose]();
  }

  private isNew(events: ThreadEvents): boolean {
    return !this.waiting.has(events) && (this.freedom !== 'none' || !this.frozen.has(events.thread));
  }

  private mayGoOn(events: ThreadEvents): boolean {
    const { target, control } = this.parts;
    const isPartOfCall =
      !!this.caller && !this.busy.has(events.thread) && waitsForWorkOf(target, this.caller, events.thread);
    const mayGoOn = !isCrash(events) && (isPartOfCall || control.passesDuringFuncEval(events));
    if (!mayGoOn) this.waiting.add(events);
    return mayGoOn;
  }

  private thaw(thread: Thread): void {
    this.frozen.delete(thread);
    this.moved.add(thread);
  }
}
