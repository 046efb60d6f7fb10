import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import { frameGone } from '../../errors/values';
import type { MethodDef } from '../../metadata/definitions';
import type { IlOffset } from '../../metadata/tokens';
import { integer } from '../../platform/processor';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import { methodName, writtenMethod } from '../../target/method-names';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { ThreadEvents } from '../control/thread-events';
import { Leg } from '../stepping/leg';
import type { Cell, Change } from './cell';
import { destinationsOf } from './destinations';
import type { DataParts } from './parts';
import { generatedAttribute } from './subjects';
import type { DataStop, Watch } from './watch';
import type { WriteSite } from './write-sites';

const mostRegisters = 32;

/** A statement in one call. */
interface Place {
  readonly module: Module;
  readonly method: MethodDef;
  readonly offset: IlOffset;
  readonly stackAddress: Address;
}

const placeOf = ({ module, definition, stackAddress }: Frame, offset: IlOffset): Place => ({
  module,
  method: definition,
  offset,
  stackAddress,
});

/** Of an automatic property or an event. */
const isGeneratedAccessor = ({ module, definition }: Frame): boolean =>
  /(^|\.)(set|add|remove)_/.test(definition.name) && !!module.metadata.attribute(definition.token, generatedAttribute);

/** One thread on its way through a write site, which the runtime's stepper takes it across. */
export class Write implements Disposable {
  readonly cells = new Map<Cell, Watch>();
  /** What it is known to have done, and has not been told yet. */
  readonly changes: { change: Change; watch: Watch; rivals: number[] }[] = [];
  readonly stops: DataStop[] = [];
  /** The statement to which its changes are put down. */
  place: Place;
  /** Whether it calls code that may wait for another thread. */
  readonly mayBlock: boolean;
  readonly sites: WriteSite[];
  private readonly range: { start: IlOffset; end: number };
  /** Those that learn their object from the registers, as the IL does not tell it. */
  private readonly tracing: Watch[] = [];
  /** The statement goes on after a store, with no boundary at which a stepper would end. */
  private readonly isUnbounded: boolean;
  private storesLeft: number;
  private isReturning = false;
  private leg: Leg | undefined;

  constructor(
    private readonly parts: DataParts,
    readonly thread: Thread,
    frame: Frame,
    sites: ReadonlyMap<Watch, WriteSite>,
  ) {
    this.sites = [...sites.values()];
    const stores = this.sites.flatMap((site) => site.stores);
    this.range = {
      start: Math.max(...this.sites.map(({ start }) => start)) as IlOffset,
      end: Math.max(...stores.map(({ next }) => next)),
    };
    this.place = placeOf(frame, Math.min(...stores.map(({ offset }) => offset)) as IlOffset);
    this.isUnbounded = stores.some(({ isLast }) => !isLast);
    this.mayBlock = this.isUnbounded || stores.some(({ mayBlock }) => mayBlock);
    this.storesLeft = stores.length;
    for (const [watch, site] of sites) {
      const destinations = destinationsOf(parts.target, frame, site);
      const isTraced = !destinations && watch.cells.isOpenEnded;
      if (isTraced) this.tracing.push(watch);
      // A call can have the address from a span, and then no register has it.
      if (!isTraced || site.stores.some(({ isCall }) => isCall))
        for (const cell of destinations?.map((each) => watch.cells.at(each)) ?? watch.cells.all) this.add(cell, watch);
    }
  }

  get isNeeded(): boolean {
    return this.cells.size > 0 || this.tracing.length > 0;
  }

  /** Between two legs it runs nothing. */
  get isUnderWay(): boolean {
    return this.leg !== undefined;
  }

  isIn({ definition, stackAddress }: Frame): boolean {
    return definition.token === this.place.method.token && stackAddress === this.place.stackAddress;
  }

  /**
   * Whether an exception has unwound its frame, which can cost the runtime's stepper too. A thread that is halted in the
   * copy of the instruction under a breakpoint has no frames at all.
   */
  get isLost(): boolean {
    const { thread, parts } = this;
    const isStepping = attempt(() => parts.target.process.registersOf(thread.id).isSingleStepping);
    return !isStepping && !this.frame && thread.frame(0) !== undefined;
  }

  /** Whether it is in a call that comes before its store. */
  get hasYetToStore(): boolean {
    const isPlain = this.sites.every(({ stores }) => stores.every(({ isCall, isLast }) => !isCall && isLast));
    return this.mayBlock && isPlain && !this.isReturning && !!this.frame?.depth;
  }

  /** Gives the cells that the next instruction may write to, and that were not known yet. */
  trace(): Cell[] {
    if (this.tracing.length === 0 || this.isReturning) return [];
    const known = new Set(this.cells.keys());
    const registers = this.parts.target.process.registersOf(this.thread.id);
    for (let index = 0; index < mostRegisters && registers.bytesOf(integer(index)); index++) {
      const address = registers.addressIn(integer(index));
      for (const watch of Number.isSafeInteger(address) ? this.tracing : [])
        this.add(watch.cells.at({ address, isObject: true }) ?? watch.cells.at({ address, isObject: false }), watch);
    }
    return [...this.cells.keys()].filter((cell) => !known.has(cell));
  }

  /** Has the thread go on when the program does. */
  step(): void {
    const frame = this.isReturning ? this.thread.top : this.frame;
    if (!frame) throw frameGone();
    this.leg = new Leg(this.parts, () => undefined);
    const stepper = this.leg.addStepper(frame, 'plain');
    if (this.isReturning) stepper.stepOut();
    else stepper.stepThrough(this.isUnbounded || this.tracing.length > 0 ? [] : [this.range], false);
  }

  /**
   * Whether the thread has come to the end of a leg. It may also meet a breakpoint on another branch of the statement,
   * or at this site once more, if an exception has cost it its stepper.
   */
  arrives(events: ThreadEvents): boolean {
    const top = events.breakpoints.length > 0 && !this.isReturning ? this.thread.top : undefined;
    const isAtBoundary = !!top && this.isIn(top) && (top.mapping === 'exact' || !this.isWithin(top));
    if (!this.leg?.endIn(events) && !isAtBoundary) return false;
    if (isAtBoundary) this.storesLeft = 0;
    this.endLeg();
    return true;
  }

  /** Whether it stands before a store that is still to come. */
  get goesOn(): boolean {
    const { top } = this.thread;
    return !this.isReturning && this.storesLeft > 0 && !!top && this.isIn(top) && this.isWithin(top);
  }

  /** A struct is copied piece by piece, and is compared only when that is over. */
  isWhole(cell: Cell): boolean {
    return !this.goesOn || this.parts.target.layouts.sizeOf(cell.path[0].type) <= 8;
  }

  noteChange(change: Change, watch: Watch, rivals: number[]): void {
    this.changes.push({ change, watch, rivals });
    this.storesLeft--;
  }

  /** Has the breakpoints decide which of its changes are `stops`. */
  judgeChanges(): void {
    const { thread, place } = this;
    const { types } = this.parts.target;
    using display = this.changes.length > 0 ? this.show() : undefined;
    for (const { change, watch, rivals } of this.changes.splice(0)) {
      // A condition may have run code, after which the frame has to be found again.
      const frame = this.callerOfAccessor ?? thread.findFrame(() => true);
      const method = display
        ? undefined
        : methodName(writtenMethod(types, types.method(place.module, place.method)), 'short');
      const reason =
        frame && !change.cell.isDisposed && watch.listener.caught(change, { thread, frame, method, rivals });
      if (reason) this.stops.push({ reason, change });
      else change[Symbol.dispose]();
    }
  }

  /** Has the thread shown in the statement that wrote, if it is still in that call. */
  show(): Disposable | undefined {
    const { thread, place } = this;
    return thread.top && this.isIn(thread.top) ? thread.showBehind(place.method, place.offset) : undefined;
  }

  /** Tells whether it goes on to the statement that has called a setter. */
  returnToCaller(): boolean {
    const caller = this.callerOfAccessor;
    if (!caller) return false;
    this.place = placeOf(caller, caller.sourceOffset);
    return (this.isReturning = true);
  }

  [Symbol.dispose](): void {
    this.endLeg();
    disposeAll([...this.changes.splice(0), ...this.stops.splice(0)].map(({ change }) => change));
    for (const cell of this.cells.keys()) cell.writes--;
    this.cells.clear();
  }

  private get frame(): Frame | undefined {
    return this.thread.findFrame((frame) => this.isIn(frame));
  }

  /** Nothing unless the user did not write this method, and did write that. */
  private get callerOfAccessor(): Frame | undefined {
    const { top } = this.thread;
    const caller =
      !this.isReturning && top && this.isIn(top) && isGeneratedAccessor(top) ? this.thread.frame(1) : undefined;
    return caller?.kind === 'managed' && caller.module.pdb && caller.statement ? caller : undefined;
  }

  private isWithin({ offset, mapping }: Frame): boolean {
    const { start, end } = this.range;
    return offset === start || (mapping !== 'exact' && start < offset && offset < end);
  }

  private add(cell: Cell | undefined, watch: Watch): void {
    if (!cell || this.cells.has(cell)) return;
    cell.writes++;
    this.cells.set(cell, watch);
  }

  private endLeg(): void {
    attempt(() => this.leg?.[Symbol.dispose]());
    this.leg = undefined;
  }
}
