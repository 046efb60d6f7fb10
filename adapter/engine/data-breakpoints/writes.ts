// Tells who has changed a watched variable. A thread that comes to a write site waits there, frozen, until no other is in
// one. The value is read, the thread is stepped across the site, and the value is read again. So a difference is that
// thread's doing, and one that is found at any other time was not caught.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { ThreadEvents } from '../control/thread-events';
import type { Cell } from './cell';
import type { DataParts } from './parts';
import type { DataStop, Watch } from './watch';
import { Write } from './write';
import type { WriteSite } from './write-sites';

/**
 * In milliseconds: for how long a write keeps the others waiting. It may itself be waiting for one of them, in a call or
 * for a static constructor. Time in which its thread only waits for a processor does not count.
 */
const Turn = { look: 10, inCall: 250, inStore: 2000 };

export class Writes {
  /** In the order in which they came. */
  private readonly waiting = new Set<Thread>();
  private readonly frozen = new Set<Thread>();
  /** Those that go over to new code, where the runtime passes over the breakpoint at which they land. */
  private readonly remapped = new Set<Thread>();
  /** In the order in which they began. */
  private underWay: Write[] = [];
  private turn: { write: Write; asleep: number; busy: number; processorTime: number } | undefined;
  /** Those that have outlasted a turn before, as a call that takes a lock does again and again. */
  private readonly blocking = new WeakSet<WriteSite>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: DataParts,
    private readonly watches: () => Watch[],
  ) {
    parts.freezer.hold(this.frozen);
  }

  get isIdle(): boolean {
    return this.waiting.size === 0 && this.underWay.length === 0 && this.remapped.size === 0;
  }

  /** For a thread that may stand in a write site. */
  admit(thread: Thread): void {
    this.waiting.add(thread);
  }

  /** For new watches: takes up the statements that are in a call, and have no breakpoint between that and their store. */
  admitCallers(thread: Thread, watches: Watch[]): void {
    for (const frame of [...thread.frames(1)].reverse())
      this.begin(
        thread,
        frame,
        watches.filter(({ sites }) => sites.at(frame)?.stores.some(({ mayBlock }) => mayBlock)),
      );
  }

  /** To be called before the program runs on its own. */
  resuming(): void {
    for (const thread of this.remapped)
      if (thread.top?.definition.version === undefined && this.remapped.delete(thread)) this.admit(thread);
    if (this.isIdle && this.frozen.size === 0) return;
    this.parts.control.unblock();
    for (const write of this.underWay) if (!write.isUnderWay) this.proceed(write);
    for (const thread of this.waiting) {
      const { top } = thread;
      if (top && this.underWay.some((write) => write.thread === thread && write.isIn(top))) this.waiting.delete(thread);
      // It has come to another site within a call, where it is as any other thread.
      else if (this.turn?.write.thread === thread) this.turn = undefined;
    }
    for (const thread of this.waiting) {
      if (this.turn) break;
      this.waiting.delete(thread);
      const write = thread.top && this.begin(thread, thread.top, this.watches());
      if (!write) continue;
      this.turn = { write, asleep: 0, busy: 0, processorTime: Infinity };
      this.proceed(write);
    }
    this.freezeWaiting();
  }

  /** The stops that a write of this thread's leads to. They are the receiver's to dispose of, and so is `display`. */
  arrived(events: ThreadEvents): { stops: DataStop[]; display: Disposable | undefined } | undefined {
    const write = this.underWay.findLast((each) => each.thread === events.thread && each.arrives(events));
    if (!write) return undefined;
    for (const [cell, watch] of write.cells) if (write.isWhole(cell)) this.settle(cell, watch, write);
    const { goesOn } = write;
    write.judgeChanges();
    if (write.stops.length > 0 && write.returnToCaller()) return undefined;
    const stops = write.stops.splice(0);
    const display = stops.length > 0 ? write.show() : undefined;
    if (!goesOn) this.end(write);
    return stops.length > 0 ? { stops, display } : undefined;
  }

  /** Finds what has changed unseen. */
  settleAll(): void {
    for (const write of this.underWay) if (write.isLost) this.end(write);
    for (const watch of this.watches()) for (const cell of watch.cells.all) attempt(() => this.settle(cell, watch));
  }

  /** The runtime's steppers do not follow a call into new code. */
  remapping(thread: Thread, frame: Frame): void {
    for (const write of this.underWay) if (write.thread === thread && write.isIn(frame)) this.end(write);
    this.waiting.delete(thread);
    this.remapped.add(thread);
  }

  /** For a thread that the user has moved. */
  restart(thread: Thread): void {
    const { top } = thread;
    for (const write of this.underWay) if (write.thread === thread && top && write.isIn(top)) this.end(write);
  }

  threadExited(threadId: number): void {
    for (const write of this.underWay) if (write.thread.id === threadId) this.end(write);
    for (const threads of [this.waiting, this.frozen, this.remapped])
      for (const thread of threads) if (thread.id === threadId) threads.delete(thread);
  }

  moduleUnloading(module: Module): void {
    for (const write of this.underWay) if (write.place.module === module) this.end(write);
  }

  /** For a stop, and for a func-eval, which freezes and thaws the threads by itself. */
  pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.frozen.clear();
  }

  endAll(): void {
    for (const write of this.underWay) this.end(write);
    this.waiting.clear();
    this.remapped.clear();
    this.pause();
  }

  private begin(thread: Thread, frame: Frame, watches: Watch[]): Write | undefined {
    const sites = watches.flatMap((watch) => {
      const site = watch.sites.at(frame);
      return site ? [[watch, site] as const] : [];
    });
    if (sites.length === 0) return undefined;
    const write = new Write(this.parts, thread, frame, new Map(sites));
    if (!write.isNeeded) return void write[Symbol.dispose]();
    for (const [cell, watch] of write.cells) this.settle(cell, watch);
    this.underWay = [...this.underWay, write];
    return write;
  }

  private proceed(write: Write): void {
    for (const cell of write.trace()) this.settle(cell, write.cells.get(cell), undefined, write);
    if (attempt(() => (write.step(), true)) === undefined) this.end(write);
  }

  private end(write: Write): void {
    for (const { change, watch } of write.changes) watch.listener.missed(change);
    write[Symbol.dispose]();
    this.underWay = this.underWay.filter((each) => each !== write);
    if (this.turn?.write === write) this.turn = undefined;
  }

  /** Puts a change down to the write that has made it. `arrived` has just run, and `innocent` has yet to. */
  private settle(cell: Cell, watch: Watch | undefined, arrived?: Write, innocent?: Write): void {
    const change = watch && cell.takeChange();
    if (!change) return;
    const suspects = this.underWay.filter(
      (write) => write !== innocent && write.cells.has(cell) && (write === arrived || !write.hasYetToStore),
    );
    const holder = suspects.find((write) => write === this.turn?.write);
    const hasHolderArrived = !!holder && this.parts.control.standingThreads.includes(holder.thread);
    const author = (hasHolderArrived ? holder : arrived) ?? holder ?? suspects.at(-1);
    // Calls that have been let run side by side cannot be told apart.
    const rivals =
      author === holder && !holder?.mayBlock ? [] : suspects.filter(({ thread }) => thread !== author?.thread);
    if (author)
      return author.noteChange(
        change,
        watch,
        rivals.map(({ thread }) => thread.id),
      );
    using own = change;
    watch.listener.missed(own);
  }

  private freezeWaiting(): void {
    this.frozen.clear();
    for (const thread of this.waiting) this.frozen.add(thread);
    if (this.waiting.size > 0 && !this.timer) this.lookLater();
  }

  private lookLater(): void {
    this.timer = setTimeout(() => this.look(), Turn.look);
  }

  private look(): void {
    const { turn, parts } = this;
    this.timer = undefined;
    if (!turn || this.waiting.size === 0 || parts.control.kind !== 'running') return;
    const { live } = parts.target;
    const { thread, mayBlock, sites } = turn.write;
    const processorTime = live.processorTime(thread.id);
    turn.asleep = live.isAsleep(thread.id) ? turn.asleep + Turn.look : 0;
    turn.busy += processorTime > turn.processorTime ? Turn.look : 0;
    turn.processorTime = processorTime;
    const inCall = sites.some((site) => this.blocking.has(site)) ? Turn.look : Turn.inCall;
    if (Math.max(turn.asleep, turn.busy) < (mayBlock ? inCall : Turn.inStore)) return this.lookLater();
    for (const site of sites) this.blocking.add(site);
    this.turn = undefined;
    parts.control.interrupt();
  }
}
