// Detaches from a runtime whose debugger has died. The dangers are those of any detach (engine/control/detach.ts), but
// the list of breakpoints died with the debugger. So the program is let run, and each breakpoint that it reports is
// removed. The detach comes once every thread has run and none has reported one.
import { RuntimeProfile } from '../../../runtime/profile';
import { Breakpoint, events } from '../../../runtime/structures';
import { platform } from '../..';
import type { LockProbe } from '../../aids';
import { ControllerLockProbe } from '../../lock-probe';
import type { Address } from '../../memory';
import type { SystemProcess } from '../../processes';
import { linuxAddon } from '../addon';
import { findRuntime } from '../find-runtime';
import { locks } from '../lock-probe';
import { isAsleep, isRunning, processorTimeOf, threadIdsOf } from '../procfs';
import { majorVersionIn } from '../runtime-version';
import { type Pipes, Transport } from './transport';

/** In milliseconds. */
const Limit = {
  watch: 100,
  newcomer: 300,
  newcomers: 3000,
  report: 30,
  shortestTurn: 1,
  longestTurn: 64,
  whole: 60_000,
};
/** A turn is a short run of one thread. One that loops through a breakpoint is at it after about three turns of four. */
const turnsOfOneLength = 12;
const mostLaps = 16;
const looksAtRest = 3;

/** The runtime removes the other breakpoints and steps itself, and can be attached to again. This blocks until then. */
export function detachAbandoned(target: SystemProcess, pipes: Pipes): void {
  if (isRunning(target)) new AbandonedRuntime(target, pipes).detach();
}

/** The runtime would put back only the first of the bytes that the jump to a filter has replaced. */
function removeHitFilters(pid: number): void {
  const { base } = findRuntime(pid);
  const access = platform.aids.codeAccess?.(pid, base);
  for (const spare of access?.spareNear(base).code ?? []) {
    const active = (access && platform.processor.hitFilters?.findActive(access.read, spare)) ?? [];
    for (const { address, replaced } of active) access?.writerAt(address)?.(replaced);
  }
}

/** The program is synchronized before and after each private method. */
class AbandonedRuntime {
  private readonly profile: RuntimeProfile;
  private readonly transport: Transport;
  private readonly lock: LockProbe;
  private deadline = Infinity;

  constructor(
    private readonly target: SystemProcess,
    pipes: Pipes,
  ) {
    const runtime = findRuntime(target.pid);
    this.profile = new RuntimeProfile(majorVersionIn(runtime.libraryFolder));
    this.transport = new Transport(target, pipes, this.profile.pick(events));
    this.lock = new ControllerLockProbe(locks, target.pid, this.transport.readMemory, runtime.base, this.profile);
  }

  detach(): void {
    this.synchronize();
    removeHitFilters(this.target.pid);
    const remove = (): void => this.removeBusyBreakpoints();
    // Two threads must not pass one breakpoint at the same instant (engine/control/workarounds/turns.ts).
    if (this.profile.assumes('sharedInstructionCopy')) linuxAddon().onOneProcessor(this.target.pid, remove);
    else remove();
    this.transport.thawAll();
    // A late event would leave the program synchronized for good (engine/control/workarounds/late-events.ts).
    while (!this.transport.detach(watchThreads(this.target.pid)) && isRunning(this.target)) this.synchronize();
    this.transport.close();
  }

  private removeBusyBreakpoints(): void {
    const { transport, lock } = this;
    this.deadline = performance.now() + Limit.whole;
    while (this.mayGoOn) {
      transport.thawAll();
      const haveAllRun = watchThreads(this.target.pid);
      const haveAllCome = watchNewcomers(transport);
      this.runThroughReports(() => this.runUntil(() => haveAllCome() && haveAllRun()));
      // The runtime would wait for good for a lock that a halted thread has.
      if (lock.holder !== undefined) continue;
      if (transport.reportedBreakpoints.size === 0) break;
      this.removeReported();
    }
  }

  private get mayGoOn(): boolean {
    return isRunning(this.target) && performance.now() < this.deadline;
  }

  private synchronize(): void {
    const { pid } = this.target;
    const synchronize = (): void => this.transport.synchronize();
    if (this.profile.assumes('loopingThreads'))
      linuxAddon().whileInterrupting(pid, Int32Array.from(threadIdsOf(pid)), synchronize);
    else synchronize();
  }

  /** False if the runtime has had something to report first. */
  private runUntil(isEnough: () => boolean): boolean {
    let wasEnough = false;
    this.transport.runUntil(() => (wasEnough = isEnough()));
    this.synchronize();
    return wasEnough;
  }

  private runFor(milliseconds: number): boolean {
    const end = performance.now() + milliseconds;
    return this.runUntil(() => performance.now() > end);
  }

  private runThroughReports(run: () => boolean): void {
    while (this.mayGoOn && !run());
  }

  private removeReported(): void {
    const { transport } = this;
    // A frozen thread that is at a breakpoint still reports it, so after this they are all known.
    transport.freezeAllBut(undefined);
    this.runThroughReports(() => this.runFor(Limit.report));
    if (this.lock.holder !== undefined) return;

    const counters = [...transport.reportedBreakpoints].map((breakpoint) => this.remove(breakpoint));
    const counts = (): number[] => counters.map((count) => count());
    // One thread that is left at a breakpoint keeps it in the code. All would go on passing it unreported, and the
    // detach would catch one in the middle. On a busy machine a thread may not get the processor in a short turn.
    const threads = transport.takeReportingThreads();
    let left = threads;
    let turn = Limit.shortestTurn;
    for (let lap = 0; lap < mostLaps && this.mayGoOn; lap++) {
      left = left.filter((thread) => !this.moveOff(thread, counts, turn));
      if (counts().every((count) => count === 0)) return;
      if (left.length > 0) turn = Math.min(2 * turn, Limit.longestTurn);
      else {
        // A thread that we do not know is at a breakpoint, and cannot be given a turn. It may stop elsewhere next time.
        transport.thawAll();
        this.runFor(Limit.report);
        left = threads;
      }
    }
  }

  /** Lets the thread run alone, and tells whether it was halted away from the breakpoints. */
  private moveOff(thread: Address, counts: () => number[], turnLength: number): boolean {
    let before = counts();
    if (before.every((count) => count === 0)) return true;
    this.transport.freezeAllBut(thread);
    for (let turn = 0; turn < turnsOfOneLength && this.mayGoOn; turn++) {
      this.runFor(turnLength);
      const now = counts();
      const changes = now.map((count, index) => count - (before[index] ?? 0));
      // The sum of the counts would also fall as the thread goes from a line with two breakpoints to a line with one.
      if (changes.some((change) => change < 0) && changes.every((change) => change <= 0)) return true;
      before = now;
    }
    return false;
  }

  /** The result counts the threads that keep the breakpoint in the code. */
  private remove(breakpoint: Address): () => number {
    const read = (): { methods: bigint; count: number } => {
      const bytes = Buffer.alloc(Breakpoint.size);
      this.transport.readMemory(breakpoint, bytes);
      return { methods: bytes.readBigUInt64LE(Breakpoint.methods), count: bytes.readUInt32LE(Breakpoint.threadsAtIt) };
    };
    const before = read();
    this.transport.removeBreakpoint(breakpoint);
    return () => {
      const { methods, count } = read();
      return methods === before.methods ? count : 0;
    };
  }
}

/**
 * Tells when each thread has used the processor, and so has finished passing any breakpoint, or is asleep. A sleeping
 * thread may be about to be woken by another, so they must be seen asleep all at once, several times in a row.
 */
function watchThreads(pid: number): () => boolean {
  const started = performance.now();
  let unproven = threadIdsOf(pid).map((id) => ({ id, before: processorTimeOf(pid, id) }));
  let looks = 0;
  return () => {
    if (performance.now() - started < Limit.watch) return false;
    unproven = unproven.filter(({ id, before }) => processorTimeOf(pid, id) === before);
    looks = unproven.every(({ id }) => isAsleep(pid, id)) ? looks + 1 : 0;
    return looks >= looksAtRest;
  };
}

/** Tells when no more threads are reporting for the first time. A thread is known to the guard only by its report. */
function watchNewcomers(transport: Transport): () => boolean {
  const started = performance.now();
  let known = transport.reportingThreadCount;
  let latest = -Infinity;
  return () => {
    const now = performance.now();
    if (transport.reportingThreadCount > known) [known, latest] = [transport.reportingThreadCount, now];
    return now - latest > Limit.newcomer || now - started > Limit.newcomers;
  };
}
