import { disposeAll } from '../../cordebug/com';
import { breakpointNotes } from '../../errors/breakpoints';
import { asFailure, attempt } from '../../errors/failure';
import type { SequencePoint } from '../../metadata/portable-pdb';
import type { Module } from '../../target/module';
import type { Site } from '../control/bound-breakpoints';
import type { ControlParts } from '../control/parts';
import type { BreakpointStatus } from '../messages/events';
import { codeAddress } from '../modules/code-address';
import type { BindingPass } from './binding-pass';
import type { Locator, LocatorParts } from './locators';
import { mapReturnAt, mayBePassedBy } from './runtime-async';
import type { Trigger, TriggerParts } from './trigger';

export type BreakpointParts = LocatorParts & TriggerParts & ControlParts;

interface Bound extends Disposable {
  site: Site;
  point: SequencePoint | undefined;
}

/** One breakpoint of the user's. It can bind in many places, such as each constructor or each copy of an assembly. */
export class UserBreakpoint implements Disposable {
  private bound: Bound[] = [];
  /** Why a module that has its file does not have the breakpoint. */
  private readonly refusals = new Map<Module, string>();

  constructor(
    readonly id: number,
    private readonly locator: Locator,
    private readonly trigger: Trigger,
    private readonly onChange: () => void,
  ) {}

  status(parts: BreakpointParts | undefined): BreakpointStatus {
    const { id } = this;
    const [first] = this.bound;
    if (first) {
      const { module, method, offset } = first.site;
      const isOnInstruction = this.locator.stopKind === 'instruction breakpoint';
      return {
        id,
        state: 'bound',
        range: first.point && parts?.sources.rangeOf(module, first.point),
        codeAddress: isOnInstruction ? codeAddress(module, method, offset) : undefined,
        message: this.warning(parts),
      };
    }
    const [refusal] = this.refusals.values();
    if (refusal !== undefined) return { id, state: 'failed', message: refusal };
    return { id, state: 'pending', message: parts ? this.locator.whyPending(parts) : breakpointNotes.notStarted };
  }

  bindIn(module: Module, parts: BreakpointParts, pass: BindingPass): void {
    try {
      const bindings = this.locator.bindIn(module, parts, pass);
      if (typeof bindings === 'string') this.refusals.set(module, bindings);
      else for (const { site, point } of bindings) this.bind(parts, site, point);
    } catch (error) {
      this.refusals.set(module, asFailure(error).message);
    }
  }

  /** A site that stays is never without its breakpoint, so that a hit of it which waits is not lost. */
  rebindIn(module: Module, parts: BreakpointParts, pass: BindingPass): void {
    const old = new Set(this.bound.filter(({ site }) => site.module === module));
    this.refusals.delete(module);
    this.bindIn(module, parts, pass);
    this.remove((bound) => old.has(bound));
  }

  awaitsSymbols(module: Module): boolean {
    return this.bound.length === 0 && this.locator.suggests(module);
  }

  unbindFrom(module: Module): void {
    this.remove(({ site }) => site.module === module);
    this.refusals.delete(module);
  }

  [Symbol.dispose](): void {
    this.remove(() => true);
  }

  private warning(parts: BreakpointParts | undefined): string | undefined {
    const sites = this.bound.map(({ site }) => site);
    const optimized = sites.find(({ module }) => module.isOptimized)?.module;
    if (optimized) return breakpointNotes.optimized(optimized.name);
    if (!parts) return undefined;
    const isAttach = parts.settings.startMethod === 'attach';
    const isAtRisk = sites.some((site) => attempt(() => mayBePassedBy(parts.target, site, isAttach)));
    return isAtRisk ? breakpointNotes.asyncVersion(parts.target.profile.version, isAttach) : undefined;
  }

  private bind(parts: BreakpointParts, site: Site, point: SequencePoint | undefined): void {
    const isRecompiled = attempt(() => mapReturnAt(parts.target, site));
    const ownership = parts.boundBreakpoints.bind(site, {
      onHit: (thread) => this.trigger.fire(parts, thread, { kind: this.locator.stopKind, breakpointIds: [this.id] }),
      passes: (thread) => this.trigger.passes(parts, thread),
      passing: this.trigger.passing,
      onFailure: () => {
        // That is of the old code, in which the calls that have begun go on.
        if (isRecompiled) return;
        this.remove((bound) => bound.site === site);
        this.refusals.set(site.module, breakpointNotes.compiledAway(site.module.name));
        this.onChange();
      },
    });
    this.bound.push({ site, point, ...ownership });
  }

  private remove(isMeant: (bound: Bound) => boolean): void {
    disposeAll(this.bound.filter(isMeant));
    this.bound = this.bound.filter((bound) => !isMeant(bound));
  }
}
