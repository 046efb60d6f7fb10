// A method has a breakpoint at its start from the moment that its module loads. The others, at its epilogue and its
// statements, are set when it is first called, as most of a program's methods never are.
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { IlOffset } from '../../metadata/tokens';
import type { Address } from '../../target/memory';
import { sequencePoints } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { completions } from '../async/state-machines/watch';
import type { Site } from '../control/bound-breakpoints';
import type { Owner } from './call';
import type { RecordingParts } from './parts';
import type { Chosen } from './selection';
import { isBrace, WatchedStatement } from './statements';

/** Who is told what a thread does in a watched method. */
export interface CallListener {
  entered(method: WatchedMethod, thread: Thread): void;
  leaving(method: WatchedMethod, thread: Thread): void;
  /** An async method is about to hand over its result or its exception, with the code at this offset. */
  completing(method: WatchedMethod, thread: Thread, offset: IlOffset, threw: boolean): void;
  ownerOf(thread: Thread): Owner;
}

export class WatchedMethod implements Disposable {
  /** How often it has been entered. */
  readonly counts = new Map<Owner, number>();
  /** Empty until it is first called. */
  statements: WatchedStatement[] = [];
  private readonly breakpoints: Disposable[] = [];
  /** The compiled bodies whose epilogues have breakpoints, each by the address at which it is entered. */
  private readonly bodies = new Set<Address>();
  private readonly expected = new Set<Owner>();

  constructor(
    private readonly parts: RecordingParts,
    readonly chosen: Chosen,
    private readonly listener: CallListener,
  ) {}

  get isWatched(): boolean {
    return this.breakpoints.length > 0;
  }

  watch(): void {
    if (!this.isWatched) this.bind(0 as IlOffset, (thread) => this.listener.entered(this, thread));
  }

  /** Its statements stay watched. */
  unwatch(): void {
    disposeAll(this.breakpoints.splice(0));
    this.bodies.clear();
  }

  /** For a thread that has just entered it, at this address. */
  watchExits(thread: Thread, entry: Address): void {
    const frame = this.bodies.has(entry) ? undefined : thread.top;
    if (!frame) return;
    const { module, body, machine } = this.chosen;
    for (const [offset, event] of machine && machine.kind !== 'iterator' && this.bodies.size === 0
      ? completions(module, body)
      : []) {
      this.bind(offset, (hit) => this.listener.completing(this, hit, offset, event === 'throws'));
    }
    this.bodies.add(entry);
    using code = frame.native().nativeCode();
    const owner = { onHit: (hit: Thread) => void this.listener.leaving(this, hit) };
    const { handlersStart } = code;
    for (const offset of code.epilogues().filter((start) => start < handlersStart)) {
      this.breakpoints.push(this.parts.boundBreakpoints.bindNative(this.siteAt(0 as IlOffset), code, offset, owner));
    }
  }

  /** With `hasEntered`, the owner's thread is at the method's start, where a new breakpoint would come too late. */
  expect(owner: Owner, hasEntered: boolean): void {
    if (!this.chosen.isIncluded) return;
    const isNew = !this.expected.has(owner);
    if (this.expected.size === 0) this.statements = this.findStatements();
    this.expected.add(owner);
    const [first] = this.statements;
    if (hasEntered && first?.point.offset === 0) first.ranBy.add(owner);
    if (isNew) for (const statement of this.statements) statement.expect(owner, this.parts.boundBreakpoints);
  }

  [Symbol.dispose](): void {
    this.unwatch();
    disposeAll(this.statements);
  }

  private findStatements(): WatchedStatement[] {
    const { module, body } = this.chosen;
    const points = sequencePoints(module, body).filter(({ hidden }) => !hidden);
    // In `=> x`, the one statement looks like a brace.
    return points
      .filter((point) => points.length === 1 || !isBrace(point))
      .map((point) => {
        const { path } = this.parts.sources.fileOf(module, point.document);
        return new WatchedStatement(this.siteAt(point.offset), point, path, (thread) => this.listener.ownerOf(thread));
      });
  }

  private siteAt(offset: IlOffset): Site {
    return { module: this.chosen.module, method: this.chosen.body.token, offset };
  }

  private bind(offset: IlOffset, onHit: (thread: Thread) => void): void {
    const owner = { onHit: (thread: Thread) => void onHit(thread) };
    const breakpoint = attempt(() => this.parts.boundBreakpoints.bind(this.siteAt(offset), owner));
    if (breakpoint) this.breakpoints.push(breakpoint);
  }
}
