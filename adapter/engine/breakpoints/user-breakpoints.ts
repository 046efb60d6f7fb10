import { disposeAll } from '../../cordebug/com';
import { asFailure } from '../../errors/failure';
import type { Roslyn } from '../../expressions/roslyn/roslyn';
import type { Module } from '../../target/module';
import type { EventHandler } from '../control/event-handler';
import type { BreakpointStatus, Emit } from '../messages/events';
import { BindingPass } from './binding-pass';
import type { Locator } from './locators';
import { Trigger, type TriggerOptions } from './trigger';
import { type BreakpointParts, UserBreakpoint } from './user-breakpoint';

interface Entry {
  /** The request as text. One that is sent again unchanged keeps its id and its count of hits. */
  request: string;
  breakpoint: UserBreakpoint;
  /** Its status as the client last heard it. */
  told: string;
}

/** All the user's breakpoints, in the groups that the client replaces at once: those of a file, or of functions. */
export class UserBreakpoints implements EventHandler {
  private readonly groups = new Map<string, Entry[]>();
  private lastId = 0;
  /** Breakpoints can be set before there is a program. */
  private parts: BreakpointParts | undefined;

  constructor(
    private readonly emit: Emit,
    private readonly roslyn: Roslyn,
  ) {}

  /** To be called before the program's first module loads. */
  start(parts: BreakpointParts): void {
    this.parts = parts;
  }

  replace<Request extends TriggerOptions>(
    group: string,
    requests: Request[],
    locatorFor: (request: Request) => Locator,
  ): BreakpointStatus[] {
    const { parts } = this;
    const old = this.groups.get(group) ?? [];
    const entries: Entry[] = [];
    const apply = (): BreakpointStatus[] => {
      const pass = new BindingPass();
      const statuses = requests.map((request): BreakpointStatus => {
        try {
          const text = JSON.stringify(request);
          const index = old.findIndex((entry) => entry.request === text);
          const breakpoint =
            (index >= 0 && old.splice(index, 1)[0]?.breakpoint) || this.create(locatorFor(request), request, pass);
          const status = breakpoint.status(parts);
          entries.push({ request: text, breakpoint, told: JSON.stringify(status) });
          return status;
        } catch (error) {
          return { id: ++this.lastId, state: 'failed', message: asFailure(error).message };
        }
      });
      // Last, so that a site which stays is never without its breakpoint, and a hit of it that waits is not lost.
      disposeAll(old.map((entry) => entry.breakpoint));
      this.groups.set(group, entries);
      return statuses;
    };
    return parts ? parts.control.whileSynchronized(apply) : apply();
  }

  /** Removes the groups whose names start so. */
  removeGroups(prefix: string): void {
    const entries = [...this.groups].flatMap(([group, its]) =>
      group.startsWith(prefix) && this.groups.delete(group) ? its : [],
    );
    const remove = (): void => disposeAll(entries.map(({ breakpoint }) => breakpoint));
    if (this.parts && entries.length > 0) this.parts.control.whileSynchronized(remove);
  }

  moduleLoaded(module: Module): void {
    const pass = new BindingPass();
    for (const { breakpoint } of this.entries) if (this.parts) breakpoint.bindIn(module, this.parts, pass);
    // The framework's modules are many, and tell a waiting breakpoint nothing new.
    if (module.pdb || !module.image.isReadyToRun || !module.isOptimized) this.report();
  }

  symbolsChanged(module: Module): void {
    const pass = new BindingPass();
    // A function breakpoint that has bound without symbols now has a line.
    for (const { breakpoint } of module.pdb ? this.entries : [])
      if (this.parts) breakpoint.rebindIn(module, this.parts, pass);
    this.report();
  }

  filesSaved(): void {
    this.report();
  }

  moduleEdited(module: Module): void {
    this.symbolsChanged(module);
  }

  awaitsSymbols(module: Module): boolean {
    return this.entries.some(({ breakpoint }) => breakpoint.awaitsSymbols(module));
  }

  moduleUnloading(module: Module): void {
    for (const { breakpoint } of this.entries) breakpoint.unbindFrom(module);
    this.report();
  }

  private get entries(): Entry[] {
    return [...this.groups.values()].flat();
  }

  private create(locator: Locator, options: TriggerOptions, pass: BindingPass): UserBreakpoint {
    const trigger = new Trigger(options);
    if (trigger.needsCompiler) void this.roslyn.warmUp();
    const breakpoint = new UserBreakpoint(++this.lastId, locator, trigger, () => this.report());
    const { parts } = this;
    if (parts && !parts.control.hasEnded)
      for (const module of parts.target.modules) breakpoint.bindIn(module, parts, pass);
    return breakpoint;
  }

  private report(): void {
    for (const entry of this.entries) {
      const status = entry.breakpoint.status(this.parts);
      const text = JSON.stringify(status);
      if (text !== entry.told) this.emit({ kind: 'breakpoint', status });
      entry.told = text;
    }
  }
}
