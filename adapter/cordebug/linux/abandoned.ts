// Detaches from a runtime whose debugger has died. A thread that is halted while it passes a breakpoint does not survive
// a detach (see engine/detach.ts), and which breakpoints there are died with the debugger. So the program is let run,
// each breakpoint that it reports is removed, and it is left once they are gone and every thread has had its turn.
import type { Address } from '../addon';
import { ControllerLock } from './controller-lock';
import { findRuntime } from './find-runtime';
import { whileInterrupting } from './interrupter';
import { isAsleep, isRunning, processorTimeOf, type SystemProcess, threadIdsOf } from './processes';
import { majorVersionOf } from './runtime-version';
import { type Pipes, Transport } from './transport';

/** In milliseconds. */
const Limit = { shortestRun: 100, whole: 30_000 };

/** The runtime removes the other breakpoints and steps itself, and can be attached to again. This blocks until then. */
export function detachAbandoned(target: SystemProcess, pipes: Pipes): void {
  if (!isRunning(target)) return;
  const { pid } = target;
  const transport = new Transport(target, pipes);
  const runtime = findRuntime(pid);
  const version = majorVersionOf(runtime);
  const hold = (): void => whileInterrupting(version, pid, threadIdsOf(pid), () => transport.hold());
  hold();
  transport.thawThreads();

  const lock = new ControllerLock(transport.readMemory, Number(runtime.base) as Address);
  const lingering = new Set<() => boolean>();
  let haveAllRun = watchThreads(pid);
  const isQuiet = (): boolean => {
    if (lingering.size > 0 || transport.reportedBreakpoints.size > 0) haveAllRun = watchThreads(pid);
    for (const isGone of lingering) if (isGone()) lingering.delete(isGone);
    return haveAllRun();
  };
  let hasBeenQuiet = false;
  for (const deadline = performance.now() + Limit.whole; isRunning(target) && performance.now() < deadline;) {
    // The runtime would wait for good for a lock that a halted thread has.
    if (lock.holder === undefined) {
      if (hasBeenQuiet && transport.reportedBreakpoints.size === 0) break;
      for (const breakpoint of [...transport.reportedBreakpoints]) lingering.add(remove(transport, breakpoint));
    }
    transport.runUntil(() => (hasBeenQuiet = isQuiet()));
    hold();
  }
  transport.detach();
}

/**
 * The runtime keeps a removed breakpoint in the code for as long as some thread is at it. The result tells when it is
 * gone: its object then no longer starts with its class's table of methods.
 */
function remove(transport: Transport, breakpoint: Address): () => boolean {
  const firstWord = (): Buffer => {
    const word = Buffer.alloc(8);
    transport.readMemory(breakpoint, word);
    return word;
  };
  const before = firstWord();
  transport.removeBreakpoint(breakpoint);
  return () => !firstWord().equals(before);
}

/** Tells when each thread has slept or used the processor. To finish passing a breakpoint takes it microseconds. */
function watchThreads(pid: number): () => boolean {
  const started = performance.now();
  let waiting = threadIdsOf(pid).map((id) => ({ id, before: processorTimeOf(pid, id) }));
  return () => {
    if (performance.now() - started < Limit.shortestRun) return false;
    waiting = waiting.filter(({ id, before }) => !isAsleep(pid, id) && processorTimeOf(pid, id) === before);
    return waiting.length === 0;
  };
}
