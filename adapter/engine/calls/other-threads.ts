import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { CallbackPump } from '../callback-pump';

/** Who runs beside a call: nobody, those that the user has no stop at, or all that can. */
export type Freedom = 'none' | 'bystanders' | 'all';

/** A thread that crashes ends the program with its next instruction. */
const isCrash = ({ exceptions }: Arrival): boolean => exceptions.some(({ stage }) => stage === 'unhandled');

/** The program's other threads during one call. The program must be held for each of these methods. */
export class OtherThreads {
  freedom: Freedom = 'none';
  /** Those that were there before the call, and have been let run. */
  readonly moved = new Set<Thread>();
  private readonly frozen = new Set<Thread>();

  constructor(
    private readonly target: Target,
    private readonly pump: CallbackPump,
    /** The one that the program is stopped at. */
    private readonly stopped: Thread | undefined,
  ) {}

  freezeAllBut(...running: Thread[]): void {
    for (const thread of this.target.threads.values()) if (!running.includes(thread)) this.freeze(thread);
  }

  release(freedom: Freedom): void {
    this.freedom = freedom;
    this.holdArrivals();
    const kept = new Set(this.pump.arrivals.map(({ thread }) => thread));
    for (const thread of this.frozen) {
      if (kept.has(thread) || (thread === this.stopped && freedom !== 'all')) continue;
      this.thaw(thread);
      this.moved.add(thread);
    }
  }

  /** A thread that has come to a breakpoint waits there for its stop, unless the call may be waiting for it. */
  holdArrivals(): void {
    for (const arrival of this.pump.arrivals.splice(0)) {
      if (isCrash(arrival) || (this.freedom !== 'all' && !this.isPassing(arrival))) {
        this.pump.arrivals.push(arrival);
        this.freeze(arrival.thread);
      } else arrival[Symbol.dispose]();
    }
  }

  thawAll(): void {
    for (const thread of this.frozen) this.thaw(thread);
  }

  /** An exception that a running thread throws and catches is most often the call's own doing. */
  private isPassing({ thread, breakpoints, steps, calledBreak }: Arrival): boolean {
    return !this.frozen.has(thread) && breakpoints.length + steps.length === 0 && !calledBreak;
  }

  private freeze(thread: Thread): void {
    if (!this.frozen.has(thread)) this.target.setFrozen(thread, true);
    this.frozen.add(thread);
  }

  private thaw(thread: Thread): void {
    this.target.setFrozen(thread, false);
    this.frozen.delete(thread);
  }
}
