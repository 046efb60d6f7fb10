import { disposeAll } from '../../cordebug/com';
import { cannotWatch, dataNotes } from '../../errors/data-breakpoints';
import { asFailure, attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import { Trigger, type TriggerOptions } from '../breakpoints/trigger';
import type { EventHandler } from '../control/event-handler';
import type { Stop } from '../control/stop';
import type { ThreadEvents } from '../control/thread-events';
import type { BreakpointStatus, Emit, StopReason } from '../messages/events';
import type { Change } from './cell';
import { changeVariables, sampleText } from './change-view';
import { DataBreakpoint, type Reporter } from './data-breakpoint';
import { DataIds } from './data-ids';
import type { DataParts } from './parts';
import type { Watch } from './watch';
import { Writes } from './writes';

export interface DataRequest extends TriggerOptions {
  dataId: string;
  accessType?: string;
}

interface Entry {
  readonly clientId: number;
  /** The request as text. One that is sent again unchanged keeps its id and its count of hits. */
  readonly request: string;
  readonly breakpoint: DataBreakpoint;
  /** Its status as the client last heard it. */
  told: string;
}

/** Of the changes that were not caught, those that one stop tells. */
const mostTold = 10;
/** In milliseconds: how often a running program's watched objects are looked for. */
const collectionLook = 500;

/** The data breakpoints of all clients, and what each stop has to tell of them. */
export class DataBreakpoints implements EventHandler {
  readonly ids = new DataIds();
  private entries: Entry[] = [];
  /** It counts down, so that no other kind of breakpoint has the same id. A client gets numbers of its own. */
  private lastId = 0;
  /** Breakpoints can be set before there is a program. */
  private live: { parts: DataParts; writes: Writes } | undefined;
  private missed = { texts: [] as string[], count: 0 };
  /** The changes that the coming or present stop is for. */
  private shown: Change[] = [];
  private display: Disposable | undefined;
  private stoppedThreadId: number | undefined;
  private hasEvaluationHit = false;
  private timer: NodeJS.Timeout | undefined;

  private readonly reporter: Reporter = {
    approached: (thread) => this.live?.writes.admit(thread),
    missed: (describe) => void (++this.missed.count <= mostTold && this.missed.texts.push(describe())),
  };

  constructor(private readonly emit: Emit) {}

  /** To be called before the program's first module loads. */
  start(parts: DataParts): void {
    this.live = { parts, writes: new Writes(parts, () => this.watches) };
  }

  replace(clientId: number, requests: DataRequest[]): BreakpointStatus[] {
    const old = this.entries.filter((entry) => entry.clientId === clientId);
    const live = this.live?.parts.control.hasEnded ? undefined : this.live;
    if (old.length === 0 && requests.length === 0) return [];
    const apply = (): BreakpointStatus[] => {
      const known = new Set(this.watches);
      const statuses = requests.map((request): BreakpointStatus => {
        try {
          const text = JSON.stringify(request);
          const index = old.findIndex((entry) => entry.request === text);
          const entry = (index >= 0 && old.splice(index, 1)[0]) || this.add(clientId, request, live?.parts);
          const status = entry.breakpoint.status(!!this.live);
          entry.told = JSON.stringify(status);
          return status;
        } catch (error) {
          return { id: --this.lastId, state: 'failed', message: asFailure(error).message };
        }
      });
      if (live && old.length > 0 && live.parts.control.kind !== 'stopped') live.writes.settleAll();
      this.entries = this.entries.filter((entry) => !old.includes(entry));
      if (live) disposeAll(old.map(({ breakpoint }) => breakpoint));
      if (this.entries.length === 0) live?.writes.endAll();
      const added = this.watches.filter((watch) => !known.has(watch));
      // A thread that stands at a new breakpoint does not hit it, and nor does one that has passed it.
      for (const thread of live && added.length > 0 ? live.parts.target.threads.values() : []) {
        attempt(() => live?.writes.admitCallers(thread, added));
        this.admitIfInSite(thread);
      }
      return statuses;
    };
    const statuses = live ? live.parts.control.whileSynchronized(apply) : apply();
    clearInterval(this.timer);
    if (this.entries.length > 0) this.timer = setInterval(() => this.lookForCollected(), collectionLook).unref();
    return statuses;
  }

  get hasSteppers(): boolean {
    return this.live?.writes.isIdle === false;
  }

  /** Whether the value is in a place that has a data breakpoint. */
  isWatched(value: Value): boolean {
    return this.watches.some(({ cells }) => attempt(() => cells.includes(value)));
  }

  earlierReasonFor(events: ThreadEvents): StopReason | undefined {
    const { stops = [], display } = this.live?.writes.arrived(events) ?? {};
    if (stops.length === 0) return undefined;
    this.shown = stops.map(({ change }) => change);
    this.display = display;
    const reasons = stops.map(({ reason }) => reason);
    const description = [...new Set(reasons.map((reason) => reason.description))].join(' ');
    const breakpointIds = [...new Set(reasons.flatMap((reason) => reason.breakpointIds ?? []))];
    return { kind: 'data breakpoint', description, text: description, breakpointIds };
  }

  stopped(stop: Stop): void {
    const { live } = this;
    if (!live) return;
    if (this.display) stop.own(this.display);
    this.display = undefined;
    this.stoppedThreadId = stop.threadId;
    stop.own({ [Symbol.dispose]: () => void attempt(() => this.stopEnding(stop)) });
    live.writes.pause();
    if (stop.reason.kind === 'goto') live.writes.restart(stop.thread);
    const notes = this.review();
    if (notes.length > 0 && stop.reason.kind !== 'exception')
      stop.reason = { ...stop.reason, description: [stop.reason.description ?? [], notes].flat().join(' ') };
  }

  pseudoVariables(frame: Frame, overlay: Overlay): Variable[] {
    const change = frame.threadId === this.stoppedThreadId ? this.shown.at(-1) : undefined;
    return change ? changeVariables(overlay, change) : [];
  }

  breakpointHit(): void {
    this.hasEvaluationHit ||= this.live?.parts.control.kind === 'evaluating';
  }

  funcEvalStarting(): void {
    this.live?.writes.pause();
  }

  resuming(): void {
    if (this.entries.length > 0 && this.live?.parts.control.kind !== 'evaluating') this.live?.writes.resuming();
  }

  remapping(thread: Thread, frame: Frame): void {
    if (this.entries.length > 0) this.live?.writes.remapping(thread, frame);
  }

  threadExited(threadId: number): void {
    this.live?.writes.threadExited(threadId);
  }

  moduleLoaded(module: Module): void {
    this.forEach((breakpoint, parts) => breakpoint.moduleLoaded(parts, module));
  }

  moduleEdited(module: Module): void {
    this.forEach((breakpoint, parts) => breakpoint.moduleEdited(parts, module));
  }

  moduleUnloading(module: Module): void {
    this.live?.writes.moduleUnloading(module);
    this.forEach((breakpoint) => breakpoint.moduleUnloading(module));
  }

  /** There is no next stop. */
  detaching(): void {
    clearInterval(this.timer);
    this.live?.writes.endAll();
    attempt(() => this.review());
    disposeAll([...this.entries.splice(0).map(({ breakpoint }) => breakpoint), this.ids]);
  }

  private get watches(): Watch[] {
    return this.entries.flatMap(({ breakpoint }) => breakpoint.watches);
  }

  private add(clientId: number, request: DataRequest, parts: DataParts | undefined): Entry {
    if ((request.accessType ?? 'write') !== 'write') throw cannotWatch.reads();
    const subject = this.ids.subjectOf(request.dataId);
    const breakpoint = new DataBreakpoint(--this.lastId, subject, new Trigger(request), this.reporter);
    if (parts) breakpoint.bind(parts);
    const entry = { clientId, request: JSON.stringify(request), breakpoint, told: '' };
    this.entries.push(entry);
    return entry;
  }

  private admitIfInSite(thread: Thread): void {
    const top = attempt(() => thread.top);
    if (top && this.watches.some(({ sites }) => sites.at(top))) this.live?.writes.admit(thread);
  }

  /** What has changed during a stop is the user's own doing. */
  private stopEnding({ thread, threadMoves }: Stop): void {
    const { live, hasEvaluationHit } = this;
    disposeAll(this.shown.splice(0));
    this.hasEvaluationHit = false;
    if (!live || live.parts.control.hasEnded || this.entries.length === 0) return;
    for (const { breakpoint } of this.entries) {
      for (const [watch, cell] of breakpoint.watches.flatMap((each) =>
        each.cells.all.map((own) => [each, own] as const),
      )) {
        using change = cell.takeChange();
        if (change && (hasEvaluationHit || threadMoves > 0))
          this.tell(dataNotes.evaluated(breakpoint.describe(live.parts, change)));
        // Its objects may be gone by the time that it has changed unseen.
        if (cell.known.hasObjects && !watch.cells.isOpenEnded) sampleText(live.parts, cell.known);
      }
    }
    this.admitIfInSite(thread);
  }

  /** Tells what has happened unseen, and gives the same words. */
  private review(): string[] {
    this.live?.writes.settleAll();
    const { texts, count } = this.missed;
    this.missed = { texts: [], count: 0 };
    const notes = [
      ...texts.map(dataNotes.missed),
      ...(count > mostTold ? [dataNotes.moreMissed(count - mostTold)] : []),
    ];
    for (const note of notes) this.tell(note);
    this.endCollected();
    return notes;
  }

  private lookForCollected(): void {
    const control = this.live?.parts.control;
    if (control?.kind === 'running' && this.entries.some(({ breakpoint }) => attempt(() => breakpoint.seemsCollected)))
      attempt(() => control.whileSynchronized(() => this.endCollected()));
  }

  private endCollected(): void {
    this.forEach((breakpoint) => {
      const note = breakpoint.endIfCollected();
      if (note) this.tell(note);
    });
  }

  private forEach(action: (breakpoint: DataBreakpoint, parts: DataParts) => void): void {
    for (const entry of this.entries) {
      if (this.live) action(entry.breakpoint, this.live.parts);
      const status = entry.breakpoint.status(true);
      if (JSON.stringify(status) !== entry.told) this.emit({ kind: 'breakpoint', status });
      entry.told = JSON.stringify(status);
    }
  }

  private tell(text: string): void {
    this.emit({ kind: 'output', source: 'notice', text: `${text}\n` });
  }
}
