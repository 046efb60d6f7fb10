// To pass a breakpoint, a thread writes a copy of the instruction under it and runs that. Before .NET 10 all threads
// write the same copy, so one can run it while another has it half written, and the program crashes (dotnet/runtime
// issue 102767). So threads that have hit the same breakpoint take turns: all but the first stay frozen until it is past.
import { attempt } from '../../../errors/failure';
import type { Address } from '../../../target/memory';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { EventHandler } from '../event-handler';
import type { ControlParts } from '../parts';
import type { ThreadEvents } from '../thread-events';

/** In milliseconds. If no callback has come by then, the program is synchronized to give the next thread its turn. */
const Turn = { shortest: 1, longest: 64 };

/** Whether the thread is halted at the breakpoint at this address, or in the copy of its instruction. */
export function isPassing({ process }: Target, { id }: Thread, address: Address): boolean {
  const registers = attempt(() => process.registersOf(id));
  return registers !== undefined && (registers.isSingleStepping || registers.instruction === address);
}

export class Turns implements EventHandler {
  /** Those that have hit a breakpoint and may not be past it, with its address, in the order of their hits. */
  private readonly queue = new Map<Thread, Address>();
  private readonly frozen = new Set<Thread>();
  private turnLength = Turn.shortest;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: ControlParts) {
    parts.freezer.hold(this.frozen);
  }

  breakpointHit(thread: Thread): void {
    const { target } = this.parts;
    if (!target.profile.assumes('sharedInstructionCopy')) return;
    this.threadLeft(thread);
    const address = attempt(() => target.process.registersOf(thread.id).instruction);
    if (address !== undefined) this.queue.set(thread, address);
  }

  /** One that has been stepped off its breakpoint needs no turn. */
  stopReasonFor({ thread, steps, breakpoints }: ThreadEvents): undefined {
    if (steps.length > 0 && breakpoints.length === 0) this.threadLeft(thread);
  }

  resuming(): void {
    clearTimeout(this.timer);
    if (this.parts.control.kind === 'evaluating') return;
    if (this.queue.size < 2 && this.frozen.size === 0) return;
    const taken = new Set<Address>();
    for (const [thread, address] of this.queue) {
      if (!this.frozen.has(thread) && !isPassing(this.parts.target, thread, address)) this.threadLeft(thread);
      else if (taken.has(address)) this.frozen.add(thread);
      else this.frozen.delete(thread);
      if (this.queue.has(thread)) taken.add(address);
    }
    if (this.frozen.size > 0) this.timer = setTimeout(() => this.endTurn(), this.turnLength);
  }

  /** A func-eval freezes and thaws the threads by itself. */
  funcEvalStarting(): void {
    this.thawAll();
  }

  stopped(): void {
    clearTimeout(this.timer);
  }

  detaching(): void {
    this.thawAll();
  }

  threadExited(threadId: number): void {
    for (const thread of this.queue.keys()) if (thread.id === threadId) this.threadLeft(thread);
  }

  /** On a busy machine a thread may not have been given the processor at all. */
  private endTurn(): void {
    this.turnLength = Math.min(2 * this.turnLength, Turn.longest);
    this.parts.control.interrupt();
  }

  private threadLeft(thread: Thread): void {
    if (this.queue.has(thread)) this.turnLength = Turn.shortest;
    this.queue.delete(thread);
    this.frozen.delete(thread);
  }

  private thawAll(): void {
    clearTimeout(this.timer);
    this.frozen.clear();
  }
}
