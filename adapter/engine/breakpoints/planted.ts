import type { CorBreakpoint, CorCode } from '../../cordebug/code';
import type { IlOffset, Token } from '../../metadata/tokens';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { StopReason } from '../events';
import type { Participant } from '../participant';

export interface Site {
  module: Module;
  method: Token;
  offset: IlOffset;
}

/** Whoever wants to know that a thread has come to a site: a breakpoint of the user's, a step, the entry stop. */
export interface Owner {
  onHit(thread: Thread): StopReason | undefined;
  /**
   * For a hit while a call runs on another thread. If the hit is no stop, and that can be told without running code,
   * gives what is left to do for it. Otherwise, or without this method, the thread waits for `onHit`.
   */
  passes?(thread: Thread): (() => void) | undefined;
  /** The compiled code has no place for the site. */
  onFailure?(site: Site): void;
}

interface Planted {
  key: string;
  site: Site;
  native: CorBreakpoint;
  owners: Set<Owner>;
  /** The first thread to hit it, until another has too. */
  hitBy?: Thread | 'several';
}

function merged(reasons: StopReason[]): StopReason | undefined {
  const users = reasons.filter((reason) => reason.breakpointIds);
  const first = reasons.find(({ kind }) => kind === 'entry') ?? users.find((reason) => reason.description) ?? users[0];
  return first ? { ...first, breakpointIds: users.flatMap((reason) => reason.breakpointIds ?? []) } : reasons[0];
}

/** The breakpoints that the runtime has. Owners of one site share one, so that a thread reports it once. */
export class PlantedBreakpoints implements Participant {
  /** Whether one that several threads use has been removed. See lingering.ts. */
  mayLinger = false;
  private readonly bySite = new Map<string, Planted>();
  private readonly byIdentity = new Map<number, Planted>();

  /** Disposing of the result takes the owner off again. */
  plant(site: Site, owner: Owner): Disposable {
    return this.add(`${site.module.id}:${site.method}:${site.offset}`, site, owner, () => {
      using method = site.module.native.function(site.method);
      using code = method.il();
      return code.createBreakpoint(site.offset);
    });
  }

  /** At an offset in one compiled body of the site's method. */
  plantNative(site: Site, code: CorCode, offset: number, owner: Owner): Disposable {
    return this.add(`${code.identity}+${offset}`, site, owner, () => code.createBreakpoint(offset));
  }

  breakpointHit(thread: Thread, identity: number): void {
    const planted = this.byIdentity.get(identity);
    if (planted) planted.hitBy = (planted.hitBy ?? thread) === thread ? thread : 'several';
  }

  judge({ thread, breakpoints }: Arrival): StopReason | undefined {
    const reasons = [...new Set(breakpoints)].flatMap((identity) => {
      const owners = this.byIdentity.get(identity)?.owners;
      // One owner's answer to the hit can take another off.
      return [...(owners ?? [])].flatMap((owner) => (owners?.has(owner) && owner.onHit(thread)) || []);
    });
    return merged(reasons);
  }

  passes({ thread, breakpoints }: Arrival): boolean {
    const owners = [...new Set(breakpoints)].flatMap((identity) => [...(this.byIdentity.get(identity)?.owners ?? [])]);
    const actions = owners.map((owner) => owner.passes?.(thread));
    if (!actions.every((action) => action !== undefined)) return false;
    for (const action of actions) action();
    return true;
  }

  has(identity: number): boolean {
    return this.byIdentity.has(identity);
  }

  breakpointFailed(identity: number): void {
    const planted = this.byIdentity.get(identity);
    if (planted) for (const owner of [...planted.owners]) owner.onFailure?.(planted.site);
  }

  moduleUnloading(module: Module): void {
    for (const planted of this.bySite.values()) if (planted.site.module === module) this.remove(planted);
  }

  detaching(): void {
    for (const planted of this.bySite.values()) this.remove(planted);
  }

  private add(key: string, site: Site, owner: Owner, create: () => CorBreakpoint): Disposable {
    const planted = this.bySite.get(key) ?? { key, site, native: create(), owners: new Set() };
    this.bySite.set(key, planted);
    this.byIdentity.set(planted.native.identity, planted);
    planted.owners.add(owner);
    return {
      [Symbol.dispose]: () => {
        if (planted.owners.delete(owner) && planted.owners.size === 0) this.remove(planted);
      },
    };
  }

  private remove(planted: Planted): void {
    this.bySite.delete(planted.key);
    this.byIdentity.delete(planted.native.identity);
    planted.owners.clear();
    this.mayLinger ||= planted.hitBy === 'several';
    planted.native.deactivate();
    planted.native[Symbol.dispose]();
  }
}
