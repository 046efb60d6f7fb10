import { disposeAll } from '../../cordebug/com';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { StopReason } from '../messages/events';
import type { Change, FieldPath } from './cell';
import type { Cells } from './cells';
import { destinationsOf } from './destinations';
import type { DataParts } from './parts';
import { type WriteSite, WriteSites } from './write-sites';

/** Who has made a change. */
export interface Author {
  readonly thread: Thread;
  /** In the statement that wrote, unless the thread has left that. `method` then names where it was. */
  readonly frame: Frame;
  readonly method: string | undefined;
  /** The ids of other threads that may have made it instead. */
  readonly rivals: readonly number[];
}

export interface DataStop {
  readonly reason: StopReason;
  readonly change: Change;
}

export interface ChangeListener {
  /** The thread has come to code that may write to one of the cells. */
  approached(thread: Thread): void;
  caught(change: Change, author: Author): StopReason | undefined;
  missed(change: Change): void;
}

/** One field as a data breakpoint watches it: its variables, and the code that may write to them. */
export class Watch implements Disposable {
  sites: WriteSites;

  constructor(
    private readonly parts: DataParts,
    readonly path: FieldPath,
    readonly cells: Cells,
    readonly listener: ChangeListener,
  ) {
    this.sites = this.findSites();
  }

  dependsOn(module: Module): boolean {
    return this.path.some(({ owner }) => owner.module === module);
  }

  /** For after an edit. A site that stays is never without its breakpoint. */
  rebind(): void {
    const old = this.sites;
    this.sites = this.findSites();
    old[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    disposeAll([this.sites, this.cells]);
  }

  private findSites(): WriteSites {
    return new WriteSites(this.parts, this.path, (site) => ({
      onHit: (thread) => void (this.mayWrite(thread, site) && this.listener.approached(thread)),
      passes: (thread) => (this.mayWrite(thread, site) ? undefined : () => undefined),
    }));
  }

  /** Most hits are for other objects, and end here. */
  private mayWrite(thread: Thread, site: WriteSite): boolean {
    const { target } = this.parts;
    if (site.stores.some(({ source }) => !source)) return true;
    return (
      destinationsOf(target, target.hitFrames.of(thread), site)?.some((each) => this.cells.isAimedAt(each)) ?? true
    );
  }
}
