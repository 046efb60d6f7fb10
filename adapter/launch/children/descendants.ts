import { type FSWatcher, watch } from 'node:fs';
import { platform } from '../../platform';
import type { Lineage, SystemProcess } from '../../platform/processes';

const { processes } = platform;

const shortestPauseMs = 50;

export interface Ancestor {
  pid: number;
  /** The process group whose orphans are taken for its own. */
  group?: number;
  /** Tells an orphan that has left that group too. */
  hasMarked?: (pid: number) => boolean;
}

/** The processes that a program has started, at any depth. Each process of the system is looked into only once. */
export class Descendants {
  private readonly startTime: bigint | undefined;
  private readonly known = new Map<number, { startTime: bigint; isMember: boolean }>();
  private timer: NodeJS.Timeout | undefined;
  private watcher: FSWatcher | undefined;

  constructor(private readonly ancestor: Ancestor) {
    const found = processes.find(ancestor.pid);
    this.startTime = found && BigInt(found.startTime);
    if (this.startTime !== undefined) this.known.set(ancestor.pid, { startTime: this.startTime, isMember: true });
  }

  list(): SystemProcess[] {
    const table = processes.lineages();
    for (const [pid, { startTime }] of processes.reusesIds ? this.known : []) {
      if (BigInt(table.get(pid)?.()?.startTime ?? startTime) !== startTime) this.known.delete(pid);
    }
    for (const pid of table.keys()) this.isMember(pid, table);
    // Only now, as one that has just ended can have left a child. Later its id may be another's.
    for (const pid of this.known.keys()) if (!table.has(pid)) this.known.delete(pid);
    return [...this.known].flatMap(([pid, { startTime, isMember }]) => {
      const found = isMember && pid !== this.ancestor.pid ? processes.find(pid) : undefined;
      return found?.startTime === String(startTime) ? found : [];
    });
  }

  /** Calls `look` less and less often, and at once when a runtime makes its pipes in `temporaryFolder`. */
  follow(temporaryFolder: string, longestPauseMs: number, look: () => void): void {
    const began = Date.now();
    const lookAgain = (): void => {
      const pauseMs = Math.min(longestPauseMs, Math.max(shortestPauseMs, (Date.now() - began) / 10));
      this.timer = setTimeout(lookAgain, pauseMs).unref();
      look();
    };
    const onFile = (_: string, name: string | null): void =>
      void (/^clr-debug-pipe-.*-out$/.test(name ?? '') && look());
    try {
      if (temporaryFolder)
        this.watcher = watch(temporaryFolder, { persistent: false }, onFile).on('error', () => undefined);
    } catch {
      // The user's watches can be used up, as by an editor. Only a child that ends within one pause is missed then.
    }
    lookAgain();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.watcher?.close();
  }

  private isMember(pid: number, table: ReadonlyMap<number, () => Lineage | undefined>): boolean {
    const known = this.known.get(pid);
    const lineage = known ? undefined : table.get(pid)?.();
    if (!lineage) return known?.isMember ?? false;
    const entry = { startTime: BigInt(lineage.startTime), isMember: false };
    this.known.set(pid, entry);
    if (this.startTime === undefined || entry.startTime < this.startTime) return false;
    const { parent, group } = lineage;
    return (entry.isMember =
      // On Windows the id of a parent that has ended stays, and can pass to a younger process.
      (this.isMember(parent, table) && entry.startTime >= (this.known.get(parent)?.startTime ?? 0)) ||
      (group !== undefined && group === this.ancestor.group && table.get(parent)?.()?.group !== group) ||
      (this.ancestor.hasMarked?.(pid) ?? false));
  }
}
