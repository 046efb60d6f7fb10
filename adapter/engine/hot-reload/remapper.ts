import { attempt } from '../../errors/failure';
import { hotReloadNotes } from '../../errors/hot-reload';
import type { IlOffset, Token } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import { methodName, writtenMethod } from '../../target/method-names';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { CallbackPump } from '../control/callback-pump';
import type { EventHandler } from '../control/event-handler';
import { OtherThreads } from '../func-eval/other-threads';
import type { Continuations } from './continuations';
import type { HotReloadParts } from './parts';

/** In milliseconds, for a thread that has only the runtime's own work to do. */
const Limit = { remap: 20_000, poll: 20 };

/** Each offer costs about as much as a breakpoint that does not stop. */
const offersBeforeNotice = 2000;

export const frameLabel = ({ target }: HotReloadParts, frame: Frame): string =>
  methodName(writtenMethod(target.types, frame.method), 'short');

const placeOf = ({ module, definition, offset }: Frame): string =>
  [module.id, definition.token, definition.version, offset].join();

/** Moves the calls that run replaced bodies over to the latest. */
export class Remapper implements EventHandler {
  /** For each version of a method that a call was in when it was replaced, the ways into the next. */
  private readonly ways = new WeakMap<Module, Map<string, Continuations>>();
  /** The threads that will be made an offer before they run any code. A quiet one's arrival there is told otherwise. */
  private readonly standing = new Map<Thread, { offset: IlOffset; isQuiet: boolean }>();
  /** Those that have been given an offset, with the place that they leave. */
  private readonly underWay = new Map<Thread, { from: string; isQuiet: boolean }>();
  private answered: Thread | undefined;
  private declined = 0;

  constructor(private readonly parts: HotReloadParts) {}

  add(module: Module, method: Token, version: number, continuations: Continuations): void {
    const ways = this.ways.get(module) ?? new Map<string, Continuations>();
    this.ways.set(module, ways.set(`${method} ${version}`, continuations));
  }

  /** The offset in the latest version at which a call of the frame's version goes on from this one, if it can. */
  continuation({ module, definition }: Frame, from: IlOffset, isStanding: boolean): IlOffset | undefined {
    let offset: IlOffset | undefined = from;
    for (let { version } = definition; version !== undefined && offset !== undefined;) {
      const next = module.edits?.versionAfter(definition.token, version);
      if (next === undefined) break;
      const ways = this.ways.get(module)?.get(`${definition.token} ${version}`);
      offset = ways?.[isStanding ? 'standing' : 'arriving'].get(offset);
      version = next;
    }
    return offset;
  }

  remapOffered(thread: Thread, offset: IlOffset): void {
    const frame = thread.top;
    const mark = this.standing.get(thread);
    const isStanding = mark?.offset === offset;
    this.standing.delete(thread);
    const to = frame?.definition.version === undefined ? undefined : this.continuation(frame, offset, isStanding);
    if (!frame || to === undefined) return this.decline(thread, frame);
    this.parts.tell((handler) => handler.remapping?.(thread, frame));
    frame.native().remap(to);
    this.underWay.set(thread, { from: placeOf(frame), isQuiet: isStanding && mark.isQuiet });
  }

  remapped(thread: Thread): boolean {
    const isQuiet = this.underWay.get(thread)?.isQuiet ?? false;
    this.underWay.delete(thread);
    this.answered = thread;
    return isQuiet;
  }

  /** A thread that has been given an offset takes it for one in whichever body is the latest when it goes on. */
  finishAll(): void {
    for (const [thread, { from }] of [...this.underWay]) {
      // The runtime reports the end of a remap for whichever thread comes to the new place first.
      if (thread.top && placeOf(thread.top) === from) this.runAlone(thread, true);
    }
  }

  /**
   * To be called before an edit. A thread that was resumed at a breakpoint may not have run since, as another stopped the
   * program first. Its remap is no second hit. One that has just come to a breakpoint reports that before its offer.
   */
  noteLingering(replaces: (frame: Frame) => boolean): void {
    for (const thread of this.parts.target.threads.values()) {
      const frame = thread.top;
      if (!frame || frame.definition.version !== undefined || !replaces(frame)) continue;
      if (frame.mapping === 'exact' && frame.offset === frame.statement?.offset)
        this.standing.set(thread, { offset: frame.offset, isQuiet: true });
    }
  }

  /**
   * Remaps, without running any of their code, the innermost calls of the threads that have stopped at a breakpoint or a
   * step. The runtime makes its offer as soon as such a thread is continued.
   */
  remapStanding(threads: Thread[]): void {
    for (const thread of threads) {
      const frame = thread.top;
      if (frame?.definition.version === undefined || this.continuation(frame, frame.offset, true) === undefined)
        continue;
      // It offers nothing in a handler, or in the middle of an expression. It allows no jump from there either.
      if (frame.native().isChild || !attempt(() => (frame.native().checkJump(frame.offset), true))) continue;
      this.standing.set(thread, { offset: frame.offset, isQuiet: false });
      this.runAlone(thread, thread !== this.parts.control.currentStop?.thread);
    }
  }

  private decline(thread: Thread, frame: Frame | undefined): void {
    this.answered = thread;
    if (!frame || ++this.declined !== offersBeforeNotice) return;
    this.parts.emit({
      kind: 'output',
      source: 'notice',
      text: `${hotReloadNotes.slowOldCode(frameLabel(this.parts, frame))}\n`,
    });
  }

  /** A thread whose stop is still to come keeps its events, and so hits the breakpoint at its new place. */
  private runAlone(thread: Thread, keepsEvents: boolean): void {
    const { parts } = this;
    const takeEvents = ({ pending }: CallbackPump) => {
      const index = pending.findIndex((events) => events.thread === thread);
      return index < 0 ? undefined : pending.splice(index, 1)[0];
    };
    parts.control.lendToFuncEval((pump) => {
      const earlier = takeEvents(pump);
      using others = new OtherThreads(parts, pump, undefined, undefined);
      others.freezeAllBut(thread);
      this.answered = undefined;
      const isOver = (): boolean =>
        pump.hasEnded || this.answered === thread || pump.pending.some((events) => events.thread === thread);
      for (const deadline = performance.now() + Limit.remap; !isOver() && performance.now() < deadline;) {
        if (pump.isSynchronized) others.freezeReporters();
        if (!isOver()) pump.resume();
        pump.take(Limit.poll);
      }
      pump.synchronize();
      parts.target.forget();
      thread.moved();
      const later = takeEvents(pump);
      const kept = keepsEvents || !later?.isRemapped ? (later ?? earlier) : undefined;
      if (kept) pump.pending.push(kept);
      for (const events of [earlier, later]) if (events !== kept) events?.[Symbol.dispose]();
    });
  }
}
