import { attempt } from '../../errors/failure';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { Thread } from '../../target/thread';
import type { BoundBreakpoints, Site } from '../control/bound-breakpoints';
import type { Owner } from './call';

/** A loop in one test hits a breakpoint that another, running beside it, may never reach. That one then goes untold. */
const firstPatience = 64;

export const isBrace = ({ line, column, endLine, endColumn }: SequencePoint): boolean =>
  line === endLine && endColumn === column + 1;

/** Finds out which tests run one statement. It has a breakpoint only until each that has entered its method has hit it. */
export class WatchedStatement implements Disposable {
  readonly ranBy = new Set<Owner>();
  /** Those that may have run it unseen. */
  readonly unsureOf = new Set<Owner>();
  private readonly awaited = new Set<Owner>();
  private breakpoint: Disposable | undefined;
  private idleHits = 0;
  /** How many of those it takes. It shrinks, as each test that starts beside the loop would pay again. */
  private patience = firstPatience;

  constructor(
    private readonly site: Site,
    readonly point: SequencePoint,
    readonly path: string,
    private readonly ownerOf: (thread: Thread) => Owner,
  ) {}

  expect(owner: Owner, boundBreakpoints: BoundBreakpoints): void {
    if (this.ranBy.has(owner)) return;
    this.awaited.add(owner);
    this.idleHits = 0;
    this.breakpoint ??= attempt(() => boundBreakpoints.bind(this.site, { onHit: (thread) => void this.hit(thread) }));
  }

  [Symbol.dispose](): void {
    this.breakpoint?.[Symbol.dispose]();
    this.breakpoint = undefined;
    this.awaited.clear();
  }

  private hit(thread: Thread): void {
    const owner = this.ownerOf(thread);
    if (this.ranBy.has(owner)) this.idleHits++;
    this.ranBy.add(owner);
    for (const other of this.awaited) if (other === owner || other?.state === 'ended') this.awaited.delete(other);
    if (this.awaited.size > 0 && this.idleHits < this.patience) return;
    if (this.awaited.size > 0) this.patience /= 2;
    for (const other of this.awaited) this.unsureOf.add(other);
    this[Symbol.dispose]();
  }
}
