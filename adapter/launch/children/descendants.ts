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

/** The processes that a program has started, at any depth. */
export class Descendants {
  private readonly startTime: bigint | undefined;
  private readonly members = new Map<number, bigint>();
  private readonly strangers = new Set<number>();
  private timer: NodeJS.Timeout | undefined;
  private watcher: FSWatcher | undefined;

  constructor(private readonly ancestor: Ancestor) {
    const found = processes.find(ancestor.pid);
    this.startTime = found && BigInt(found.startTime);
    if (this.startTime !== undefined) this.members.set(ancestor.pid, this.startTime);
  }

  list(): SystemProcess[] {
    const table = processes.lineages();
    if (processes.reusesIds) {
      this.strangers.clear();
      for (const [pid, startTime] of this.members) {
        if (BigInt(table.get(pid)?.()?.startTime ?? startTime) !== startTime) this.members.delete(pid);
      }
    }
    for (const pid of table.keys()) this.isMember(pid, table);
    // Only now, as one that has just ended can have left a child. Later its id may be another's.
    for (const known of [this.members, this.strangers]) {
      for (const pid of known.keys()) if (!table.has(pid)) known.delete(pid);
    }
    return [...this.members].flatMap(([pid, startTime]) => {
      const found = pid === this.ancestor.pid ? undefined : processes.find(pid);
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
    if (this.members.has(pid) || this.strangers.has(pid)) return this.members.has(pid);
    this.strangers.add(pid);
    const lineage = table.get(pid)?.();
    if (!lineage || this.startTime === undefined || BigInt(lineage.startTime) < this.startTime) return false;
    const startTime = BigInt(lineage.startTime);
    const { parent, group } = lineage;
    const { hasMarked } = this.ancestor;
    const isMember =
      // On Windows the id of a parent that has ended stays, and can pass to a younger process.
      (this.isMember(parent, table) && startTime >= (this.members.get(parent) ?? 0)) ||
      (group !== undefined && group === this.ancestor.group && table.get(parent)?.()?.group !== group) ||
      (hasMarked?.(pid) ?? false);
    if (isMember) this.members.set(pid, startTime);
    return isMember;
  }
}
