import type { CorBreakpoint, CorCode } from '../../cordebug/code';
import { codeGone } from '../../errors/hot-reload';
import type { Typed } from '../../expressions/evaluator';
import type { MethodDef } from '../../metadata/definitions';
import type { IlOffset, Token } from '../../metadata/tokens';
import { firstVersion } from '../../target/edits/module-edits';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import type { StopReason } from '../messages/events';
import type { EventHandler } from './event-handler';
import type { ThreadEvents } from './thread-events';

export interface Site {
  module: Module;
  method: Token;
  /** Present for a body that an edit has replaced. */
  version?: number;
  offset: IlOffset;
}

export const siteIn = (module: Module, { token, version }: MethodDef, offset: IlOffset): Site => ({
  module,
  method: token,
  version,
  offset,
});

const keyOf = ({ module, method, version, offset }: Site): string =>
  `${module.id}:${method}:${version ?? module.edits?.latestVersionOf(method) ?? firstVersion}:${offset}`;

/** Which hits mean nothing to an owner, so that they need not reach the debugger. */
export interface PassingHits {
  /** Those for which this is false. */
  readonly condition: Typed | undefined;
  /** And this many of the next for which it is true, as long as they are counted. */
  allowance(): number;
  count(hits: number): void;
}

/** Whoever wants to know that a thread has come to a site: a breakpoint of the user's, a step, the entry stop. */
export interface BreakpointOwner {
  onHit(thread: Thread): StopReason | undefined;
  /**
   * For a hit while a func-eval runs on another thread. If the hit is no stop, and that can be told without running code,
   * gives what is left to do for it. Otherwise, or without this method, the thread waits for `onHit`.
   */
  passes?(thread: Thread): (() => void) | undefined;
  readonly passing?: PassingHits;
  /** The compiled code has no place for the site. */
  onFailure?(site: Site): void;
}

interface BoundBreakpoint {
  key: string;
  site: Site;
  native: CorBreakpoint;
  owners: Set<BreakpointOwner>;
  /** The first thread to hit it, until another has too. */
  hitBy?: Thread | 'several';
}

function earlierCode({ module, method, version }: Site): CorCode {
  const running = module.edits?.runningVersions.find((each) => each.method === method && each.version === version);
  if (!running) throw codeGone();
  return running.code;
}

function merged(reasons: StopReason[]): StopReason | undefined {
  const users = reasons.filter((reason) => reason.breakpointIds);
  const first = reasons.find(({ kind }) => kind === 'entry') ?? users.find((reason) => reason.description) ?? users[0];
  return first ? { ...first, breakpointIds: users.flatMap((reason) => reason.breakpointIds ?? []) } : reasons[0];
}

/** The breakpoints that the runtime has. Owners of one site share one, so that a thread reports it once. */
export class BoundBreakpoints implements EventHandler {
  /** Whether one that several threads use has been removed. See lingering.ts. */
  mayLinger = false;
  /** How often an owner has come or gone. */
  changes = 0;
  private readonly bySite = new Map<string, BoundBreakpoint>();
  private readonly byIdentity = new Map<number, BoundBreakpoint>();

  /** Disposing of the result takes the owner off again. */
  bind(site: Site, owner: BreakpointOwner): Disposable {
    return this.add(keyOf(site), site, owner, () => {
      if (site.version !== undefined) return earlierCode(site).createBreakpoint(site.offset);
      using method = site.module.native.function(site.method);
      using code = method.il();
      return code.createBreakpoint(site.offset);
    });
  }

  /** At an offset in one compiled body of the site's method. */
  bindNative(site: Site, code: CorCode, offset: number, owner: BreakpointOwner): Disposable {
    return this.add(`${code.identity}+${offset}`, site, owner, () => code.createBreakpoint(offset));
  }

  breakpointHit(thread: Thread, identity: number): void {
    const bound = this.byIdentity.get(identity);
    if (bound) bound.hitBy = (bound.hitBy ?? thread) === thread ? thread : 'several';
  }

  stopReasonFor(events: ThreadEvents): StopReason | undefined {
    // One owner's answer to the hit can take another off.
    const reasons = this.hitIn(events).flatMap(({ owners }) =>
      [...owners].flatMap((owner) => (owners.has(owner) && owner.onHit(events.thread)) || []),
    );
    return merged(reasons);
  }

  passes(events: ThreadEvents): boolean {
    const actions = this.hitIn(events).flatMap(({ owners }) =>
      [...owners].map((owner) => owner.passes?.(events.thread)),
    );
    if (!actions.every((action) => action !== undefined)) return false;
    for (const action of actions) action();
    return true;
  }

  /** Nothing where the place that the thread has come to has several. */
  soleOwnerIn(events: ThreadEvents): BreakpointOwner | undefined {
    const owners = events.isRemapped ? [] : this.hitIn(events).flatMap((bound) => [...bound.owners]);
    return owners.length === 1 ? owners[0] : undefined;
  }

  has(identity: number): boolean {
    return this.byIdentity.has(identity);
  }

  breakpointFailed(identity: number): void {
    const bound = this.byIdentity.get(identity);
    if (bound) for (const owner of [...bound.owners]) owner.onFailure?.(bound.site);
  }

  moduleUnloading(module: Module): void {
    for (const bound of this.bySite.values()) if (bound.site.module === module) this.remove(bound);
  }

  detaching(): void {
    for (const bound of this.bySite.values()) this.remove(bound);
  }

  /** The runtime passes over the breakpoint at which a remapped call goes on in its new code. */
  private hitIn({ thread, breakpoints, isRemapped }: ThreadEvents): BoundBreakpoint[] {
    const top = isRemapped ? thread.top : undefined;
    const landing = top && this.bySite.get(keyOf(siteIn(top.module, top.definition, top.offset)));
    const hit = new Set([...breakpoints.map((identity) => this.byIdentity.get(identity)), landing]);
    return [...hit].filter((bound) => bound !== undefined);
  }

  private add(key: string, site: Site, owner: BreakpointOwner, create: () => CorBreakpoint): Disposable {
    const bound = this.bySite.get(key) ?? { key, site, native: create(), owners: new Set() };
    this.bySite.set(key, bound);
    this.byIdentity.set(bound.native.identity, bound);
    bound.owners.add(owner);
    this.changes++;
    return {
      [Symbol.dispose]: () => {
        this.changes++;
        if (bound.owners.delete(owner) && bound.owners.size === 0) this.remove(bound);
      },
    };
  }

  private remove(bound: BoundBreakpoint): void {
    this.bySite.delete(bound.key);
    this.byIdentity.delete(bound.native.identity);
    bound.owners.clear();
    this.changes++;
    this.mayLinger ||= bound.hitBy === 'several';
    bound.native.deactivate();
    bound.native[Symbol.dispose]();
  }
}
