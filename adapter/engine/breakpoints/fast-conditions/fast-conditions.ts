// A hit costs the program hundreds of microseconds, whatever the debugger does with it. So the condition and the hit
// count of a breakpoint that is hot are compiled into the program, as a hit filter (platform/hit-filter.ts).
//
// The runtime keeps its breakpoint all along, and a hit that the filter does not let pass is an ordinary one. Filters are
// armed only while the program runs: whenever it is synchronized its code is as the runtime and the rest of the engine
// expect it.
import { breakpointNotes, outsideOnly } from '../../../errors/breakpoints';
import { Failure, reported } from '../../../errors/failure';
import { lowerCondition } from '../../../expressions/lowering/condition';
import type { MethodDef } from '../../../metadata/definitions';
import { lazy } from '../../../metadata/memo';
import { platform } from '../../../platform';
import { isFastPathOn } from '../../../platform/fast-paths';
import type { Operation } from '../../../platform/hit-filter';
import type { Frame } from '../../../target/frame';
import type { Address } from '../../../target/memory';
import type { Thread } from '../../../target/thread';
import type { PassingHits } from '../../control/bound-breakpoints';
import type { CallbackPump } from '../../control/callback-pump';
import type { EventHandler } from '../../control/event-handler';
import type { ControlParts } from '../../control/parts';
import { createScope, framePosition } from '../../control/scopes';
import type { ThreadEvents } from '../../control/thread-events';
import type { TriggerParts } from '../trigger';
import { clearSites } from './clear-sites';
import { Counters } from './counters';
import { Heat } from './heat';
import { HitFilter, type FilterTools } from './hit-filter';

type FastConditionParts = ControlParts &
  TriggerParts & { readonly stepping: { mayPatch(method: MethodDef, isReturnAddress: boolean): boolean } };

/** One breakpoint of the user's, with a filter for each compiled body in which it has been hit. */
interface Filtered {
  hits: PassingHits;
  heat: Heat;
  counters: Counters;
  filters: HitFilter[];
}

/**
 * In milliseconds. The runtime cannot halt a thread while it is in a filter, and .NET 8 halts none that loops without a
 * call. So that no collection or event waits long for such a thread, a hit is reported this often.
 */
const LongestRun = { usual: 100, withLoopingThreads: 20 };

export class FastConditions implements EventHandler {
  private filtered: Filtered[] = [];
  private readonly heats = new WeakMap<PassingHits, Heat>();
  private readonly tools = lazy(() => this.openTools());
  /** The count of changes to the breakpoints at which the filters' sites had no other owner. */
  private changes = 0;
  /** Those whose sites no thread was in, for as long as the memory's epoch is this. */
  private clear: { breakpoints: Filtered[]; epoch: number } | undefined;
  private armed: Filtered[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: FastConditionParts,
    private readonly pump: CallbackPump,
  ) {}

  stopReasonFor(events: ThreadEvents): undefined {
    const hits = this.parts.boundBreakpoints.soleOwnerIn(events)?.passing;
    if (!hits) return;
    const heat = this.heats.get(hits) ?? new Heat();
    this.heats.set(hits, heat);
    const tools = heat.hit() ? this.tools() : undefined;
    if (!tools) return;
    this.forgetIfChanged();
    try {
      this.compile(tools, events.thread, hits, heat);
    } catch (error) {
      if (this.parts.target.host.isEndToBlame(error)) throw error;
      const { message } = reported(error);
      const text = hits.condition?.text;
      if (heat.refused() && text !== undefined)
        this.parts.emit({ kind: 'output', source: 'notice', text: `${breakpointNotes.slow(text, message)}\n` });
    }
  }

  resuming(): void {
    const { target, control, stepping } = this.parts;
    this.clear = undefined;
    this.forgetIfChanged();
    // A thread in a func-eval will come back to where it stood.
    if (control.kind !== 'running' || this.pump.funcEvals.size > 0 || this.pump.pending.length > 0) return;
    this.filtered = this.filtered.filter(({ heat }) => heat.spend());
    const isFree = (filter: HitFilter): boolean => !stepping.mayPatch(filter.definition, filter.isReturnAddress);
    const breakpoints = this.filtered
      .filter(({ hits }) => hits.condition !== undefined || hits.allowance() > 0)
      .map((each) => ({ ...each, filters: each.filters.filter(isFree) }));
    const all = breakpoints.flatMap(({ filters }) => filters);
    if (all.length > 0 && clearSites(target, this.pump, all)) this.clear = { breakpoints, epoch: target.memory.epoch };
  }

  releasing(): void {
    const { clear } = this;
    this.clear = undefined;
    if (clear?.epoch !== this.parts.target.memory.epoch || this.parts.boundBreakpoints.changes !== this.changes) return;
    this.armed = clear.breakpoints.map((each) => ({
      ...each,
      filters: each.filters.filter((one) => one.isUndisturbed),
    }));
    this.eachArmed(({ hits, counters, filters }) => {
      counters.open(hits.allowance());
      for (const filter of filters) filter.arm();
    });
    const limit = this.parts.target.profile.assumes('loopingThreads')
      ? LongestRun.withLoopingThreads
      : LongestRun.usual;
    if (this.armed.length > 0) this.timer = setTimeout(() => this.synchronizing(), limit);
  }

  synchronizing(): void {
    this.eachArmed(({ counters }) => counters.close());
  }

  synchronized(): void {
    clearTimeout(this.timer);
    this.eachArmed(({ hits, heat, counters, filters }) => {
      for (const filter of filters) filter.disarm();
      const { passes, held } = counters.read();
      hits.count(held);
      heat.earn(passes);
    });
    this.armed = [];
  }

  /** The user may give a name another meaning, in the console. */
  stopped(): void {
    this.filtered = [];
  }

  moduleEdited(): void {
    this.filtered = [];
  }

  moduleUnloading(): void {
    this.filtered = [];
  }

  private forgetIfChanged(): void {
    const { changes } = this.parts.boundBreakpoints;
    if (changes !== this.changes) this.filtered = [];
    this.changes = changes;
  }

  private compile(tools: FilterTools, thread: Thread, hits: PassingHits, heat: Heat): void {
    const { instruction, framePointer } = tools.target.process.registersOf(thread.id);
    const known = this.filtered.find((each) => each.hits === hits);
    if (known?.filters.some(({ site }) => site.start === instruction)) return;
    const frame = thread.top;
    if (!frame?.hasFixedHomes || frame.mapping !== 'exact') throw outsideOnly('the code is optimized');
    // The runtime has breakpoints of its own all over such code.
    if (frame.definition.version !== undefined) throw outsideOnly('the call runs code from before an edit');
    const test = this.testOf(hits, frame, framePointer);
    const taken = this.filtered.flatMap(({ counters, filters }) => [counters.cell, ...filters.map(({ code }) => code)]);
    const counters = known?.counters ?? new Counters(tools.access, instruction, taken);
    const filter = new HitFilter(tools, frame, test, counters.cell.start, taken);
    if (known) known.filters.push(filter);
    else this.filtered.push({ hits, heat, counters, filters: [filter] });
  }

  private testOf({ condition }: PassingHits, frame: Frame, framePointer: Address): Operation[] {
    if (!condition) return [];
    if (condition.syntax instanceof Failure) throw outsideOnly('it needs the C# compiler');
    const scope = this.parts.compiled.withDeclared(createScope(this.parts.target, framePosition(frame)));
    return lowerCondition(condition.syntax, scope, framePointer);
  }

  private openTools(): FilterTools | undefined {
    const { target, settings } = this.parts;
    const compiler = platform.processor.hitFilters;
    const isWanted = settings.fastConditions && isFastPathOn('conditions');
    if (!compiler || !isWanted || !target.profile.assumes('jitConventions')) return undefined;
    const access = platform.aids.codeAccess?.(target.host.pid, target.host.runtimeBase);
    return access && { target, compiler, access };
  }

  private eachArmed(action: (breakpoint: Filtered) => void): void {
    try {
      this.armed.forEach(action);
    } catch (error) {
      if (!this.parts.target.host.isEndToBlame(error)) throw error;
    }
  }
}
