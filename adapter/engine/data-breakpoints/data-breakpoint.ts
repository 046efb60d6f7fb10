import { disposeAll } from '../../cordebug/com';
import { breakpointNotes } from '../../errors/breakpoints';
import { dataNotes } from '../../errors/data-breakpoints';
import { asFailure, attempt } from '../../errors/failure';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { NamedType } from '../../target/types/type';
import type { Trigger } from '../breakpoints/trigger';
import { framePosition, type PositionSource } from '../control/scopes';
import type { BreakpointStatus, StopReason } from '../messages/events';
import type { Change } from './cell';
import { Instances, oneCell } from './cells';
import { changeText, conditionVariables } from './change-view';
import type { Subject } from './data-ids';
import { MemberName } from './member-name';
import type { DataParts } from './parts';
import { type Author, type ChangeListener, Watch } from './watch';

/** Who hears of all data breakpoints. */
export interface Reporter {
  approached(thread: Thread): void;
  missed(describe: () => string): void;
}

/** One data breakpoint of the user's. One that is set by name watches each loaded type of that name. */
export class DataBreakpoint implements Disposable {
  watches: Watch[] = [];
  private refusal: string | undefined;

  constructor(
    readonly id: number,
    readonly subject: Subject,
    private readonly trigger: Trigger,
    private readonly reporter: Reporter,
  ) {}

  status(hasStarted: boolean): BreakpointStatus {
    const { id, watches, refusal, subject } = this;
    const optimized = watches.map(({ sites }) => sites.optimizedModule).find(Boolean);
    if (watches.length > 0) return { id, state: 'bound', message: optimized && dataNotes.optimized(optimized.name) };
    if (refusal !== undefined) return { id, state: 'failed', message: refusal };
    return { id, state: 'pending', message: hasStarted ? dataNotes.noType(subject.text) : breakpointNotes.notStarted };
  }

  /** In the modules that are loaded. */
  bind(parts: DataParts): void {
    const { subject } = this;
    const { target } = parts;
    if (subject instanceof MemberName) {
      for (const module of target.modules) this.bindIn(parts, module, subject);
      for (const { cells } of this.watches) if (cells instanceof Instances) attempt(() => cells.findExisting());
    } else if (!subject.path.every(({ owner }) => [...target.modules].includes(owner.module)))
      this.refusal = dataNotes.unloaded(subject.text);
    else if (subject.holder && !subject.holder.address) this.refusal = dataNotes.collected(subject.text);
    else
      this.watches = [
        new Watch(parts, subject.path, oneCell(target, subject.path, subject.holder), this.listener(parts)),
      ];
  }

  moduleLoaded(parts: DataParts, module: Module): void {
    for (const { sites } of this.watches) sites.moduleLoaded(module);
    if (this.subject instanceof MemberName) this.bindIn(parts, module, this.subject);
  }

  moduleEdited(parts: DataParts, module: Module): void {
    for (const watch of this.watches) watch.rebind();
    if (this.subject instanceof MemberName && this.watches.length === 0) this.bindIn(parts, module, this.subject);
  }

  moduleUnloading(module: Module): void {
    const gone = this.watches.filter((watch) => watch.dependsOn(module));
    disposeAll(gone);
    this.watches = this.watches.filter((watch) => !gone.includes(watch));
    for (const { sites } of this.watches) sites.moduleUnloading(module);
    if (gone.length > 0 && !(this.subject instanceof MemberName)) this.refusal = dataNotes.unloaded(this.subject.text);
  }

  /** It can be asked while the program runs. */
  get seemsCollected(): boolean {
    return this.watches.length > 0 && 'holder' in this.subject && !!this.subject.holder?.seemsCollected;
  }

  /** Ends it if its object has been collected, and gives the words for that. */
  endIfCollected(): string | undefined {
    const { subject } = this;
    if (this.watches.length === 0 || !('holder' in subject) || !subject.holder || subject.holder.address)
      return undefined;
    this[Symbol.dispose]();
    return (this.refusal = dataNotes.collected(subject.text));
  }

  describe(parts: DataParts, change: Change): string {
    return changeText(parts, this.subject.text, change, this.subject instanceof MemberName);
  }

  [Symbol.dispose](): void {
    disposeAll(this.watches.splice(0));
  }

  private bindIn(parts: DataParts, module: Module, name: MemberName): void {
    const { target } = parts;
    const watchIn = (type: NamedType): Watch => {
      const field = name.fieldOf(target, type);
      const cells = field.definition.isStatic
        ? oneCell(target, [field], undefined)
        : new Instances(target, field, (actual) => name.means(type, actual));
      return new Watch(parts, [field], cells, this.listener(parts));
    };
    for (const type of attempt(() => name.typesIn(target, module)) ?? []) {
      try {
        this.watches.push(watchIn(type));
      } catch (error) {
        this.refusal = asFailure(error).message;
      }
    }
  }

  private listener(parts: DataParts): ChangeListener {
    return {
      approached: (thread) => this.reporter.approached(thread),
      caught: (change, author) => this.fire(parts, change, author),
      missed: (change) => this.reporter.missed(() => this.describe(parts, change)),
    };
  }

  private fire(parts: DataParts, change: Change, { thread, frame, method, rivals }: Author): StopReason | undefined {
    // In `Order.Total`, `Order` is a type.
    const text = this.subject instanceof MemberName ? this.subject.text.replace(/^.*\./s, '') : this.subject.text;
    const position: PositionSource = (overlay) => {
      const own = framePosition(frame)(overlay);
      return { ...own, variables: () => conditionVariables(overlay, change, text, own.variables()) };
    };
    const reason = this.trigger.fire(
      parts,
      thread,
      { kind: 'data breakpoint', breakpointIds: [this.id] },
      { frame, position },
    );
    if (!reason) return undefined;
    const told = dataNotes.caught(this.describe(parts, change), method, rivals);
    parts.emit({ kind: 'output', source: 'notice', text: `${told}\n` });
    return { ...reason, description: reason.description ? `${told} ${reason.description}` : told };
  }
}
