// A hit passes between seven threads, and each that has to wake an idle processor loses tens of microseconds to that. So
// while callbacks follow each other closely, the engine polls for the next in place of going to sleep. Where all
// processors are busy, a poll gives its own away for a whole time slice. So after one that is slow, the engine rests.
import { availableParallelism } from 'node:os';
import { isFastPathOn } from '../../platform/fast-paths';
import type { CallbackPump } from './callback-pump';

/** In milliseconds. Requests and timers wait for as long as a burst lasts. */
const Limit = { gap: 1, burst: 5, shortestRest: 2, longestRest: 100 };

export class Bursts {
  private lastHandled = -Infinity;
  private rest = Limit.shortestRest;
  private restsUntil = isFastPathOn('polls') && availableParallelism() > 1 ? 0 : Infinity;
  private hasHadTurn = false;

  constructor(private readonly pump: CallbackPump) {}

  /** Takes the place of `handle`, which deals with the callbacks that are taken, and tells whether the program runs on. */
  run(handle: () => boolean): void {
    const started = performance.now();
    const isDense = started - this.lastHandled < Limit.gap && started > this.restsUntil;
    if (handle() && isDense && !this.hasHadTurn) {
      // Node delivers wakes one after the other, with no turn of its loop between them.
      this.hasHadTurn = true;
      setImmediate(() => (this.hasHadTurn = false));
      while (this.pollUntil(started + Limit.burst) && handle());
    }
    this.lastHandled = performance.now();
  }

  private pollUntil(end: number): boolean {
    const before = performance.now();
    if (before < this.restsUntil) return false;
    if (before > end) {
      this.rest = Math.max(Limit.shortestRest, this.rest / 2);
      return false;
    }
    const hasCome = this.pump.poll(Limit.gap);
    const now = performance.now();
    if (now - before > Limit.gap) {
      this.restsUntil = now + this.rest;
      this.rest = Math.min(Limit.longestRest, this.rest * 2);
    }
    return hasCome;
  }
}
