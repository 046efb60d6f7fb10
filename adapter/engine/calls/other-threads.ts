import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { CallbackPump } from '../callback-pump';
import type { RunControl } from '../run-control';
import { isIdle, waitsForWorkOf } from './awaited-work';

/** Who runs beside a call: nobody, those that the user has no stop at, or the one that the stop is at too. */
export type Freedom = 'none' | 'bystanders' | 'all';

/** A thread that crashes ends the program with its next instruction. */
const isCrash = ({ exceptions }: Arrival): boolean => exceptions.some(({ stage }) => stage === 'unhandled');

/** The program's other threads during one call. The program must be held for each of these methods. */
export class OtherThreads {
  freedom: Freedom = 'none';
  /** Those that were there before the call, and have been let run. */
  readonly moved = new Set<Thread>();
  private readonly frozen = new Set<Thread>();
  /** Those that were at the program's own work when the call began. */
  private readonly busy = new Set<Thread>();
  /** What has been found to need a stop, or a call of its own to tell. */
  private readonly waiting = new Set<Arrival>();

  constructor(
    private readonly run: { target: Target; control: RunControl },
    private readonly pump: CallbackPump,
    private readonly caller: Thread,
    /** The one that the program is stopped at. */
    private readonly stopped: Thread | undefined,
  ) {}

  /** The ids of those that wait for their stops. The call may be waiting for one of them. */
  get waitingIds(): number[] {
    return [...this.waiting].map(({ thread }) => thread.id);
  }

  freezeAllBut(...running: Thread[]): void {
    for (const thread of this.run.target.threads.values()) if (!running.includes(thread)) this.freeze(thread);
  }

  release(freedom: Freedom): void {
    if (this.freedom === 'none') {
      // One that waits for its stop already has been started by the call.
      const started = new Set([...this.waiting].map(({ thread }) => thread));
      for (const thread of this.frozen) if (!started.has(thread) && !isIdle(thread)) this.busy.add(thread);
    }
    this.freedom = freedom;
    // The call may only since have begun to wait for one of them.
    for (const arrival of this.waiting) if (!this.busy.has(arrival.thread)) this.waiting.delete(arrival);
    this.holdArrivals();
    const kept = new Set(this.pump.arrivals.map(({ thread }) => thread));
    for (const thread of this.frozen) {
      if (!kept.has(thread) && (thread !== this.stopped || freedom === 'all')) this.thaw(thread);
    }
  }

  /** A thread that has come to a stop waits there until the call is over, even if the call then never is. */
  holdArrivals(): void {
    if (this.pump.arrivals.some((arrival) => this.isNew(arrival))) {
      this.pump.drain();
      this.pump.unblock();
    }
    for (const arrival of this.pump.arrivals.splice(0)) {
      if (this.isNew(arrival) && this.mayGoOn(arrival)) {
        arrival[Symbol.dispose]();
        continue;
      }
      this.pump.arrivals.push(arrival);
      this.freeze(arrival.thread);
    }
  }

  thawAll(): void {
    for (const thread of this.frozen) this.run.target.setFrozen(thread, false);
    this.frozen.clear();
  }

  private isNew(arrival: Arrival): boolean {
    return !this.waiting.has(arrival) && (this.freedom !== 'none' || !this.frozen.has(arrival.thread));
  }

  private mayGoOn(arrival: Arrival): boolean {
    const { target, control } = this.run;
    const isPartOfCall = !this.busy.has(arrival.thread) && waitsForWorkOf(target, this.caller, arrival.thread);
    const mayGoOn = !isCrash(arrival) && (isPartOfCall || control.passesDuringCall(arrival));
    if (!mayGoOn) this.waiting.add(arrival);
    return mayGoOn;
  }

  private freeze(thread: Thread): void {
    if (!this.frozen.has(thread)) this.run.target.setFrozen(thread, true);
    this.frozen.add(thread);
  }

  private thaw(thread: Thread): void {
    this.run.target.setFrozen(thread, false);
    this.frozen.delete(thread);
    this.moved.add(thread);
  }
}
