// The callers that await what a thread is running.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { AsyncCall } from '../async/model';
import { asyncCallOf, isFinished, runsAwaitedWork, sinkOfWork } from '../async/models';
import { type Starter, starterBelow, starterOf, workOf } from '../async/starter';
import { waitersAfter } from '../async/waiters';
import type { ModuleParts } from '../modules/parts';
import {
  asCallers,
  awaitingRow,
  type CallerRow,
  callersOf,
  cutMarker,
  deepestChain,
  endMarker,
  expectsCaller,
} from './callers';
import { label, type Row, type RunningRow } from './rows';

interface StarterRow extends RunningRow {
  call: AsyncCall;
}

type ChainRow = CallerRow | StarterRow;

function rowsOf(starter: Starter | undefined): ChainRow[] {
  if (!starter) return [];
  const { call, frame } = starter;
  const row = frame ? ({ kind: 'running', frame, call } as const) : awaitingRow(call);
  return row ? [row] : [];
}

/** The delegate given to `Task.Run` is no async call, and yet it is awaited. */
function callersOfWork(target: Target, thread: Thread, frame: Frame): ChainRow[] {
  const sink = sinkOfWork(target, frame);
  if (!sink) return [];
  const callers = asCallers(target, waitersAfter(target, sink));
  return callers.length > 0 ? callers : rowsOf(starterOf(target, thread, workOf(target, sink)));
}

function callersOrStarter(parts: ModuleParts, thread: Thread, call: AsyncCall): ChainRow[] {
  const { target } = parts;
  const callers = callersOf(target, call);
  if (callers.length > 0 || !expectsCaller(parts, call)) return callers;
  return rowsOf(
    attempt(() => (call.hasWaited ? starterOf(target, thread, workOf(target, call.sink, call)) : undefined)),
  );
}

function callersOfStarter({ target }: ModuleParts, thread: Thread, { call, frame }: StarterRow): ChainRow[] {
  const callers = callersOf(target, call);
  const home = target.threads.get(frame.threadId);
  if (callers.length > 0 || !home) return callers;
  const starter = attempt(() => starterBelow(target, home, call, frame));
  if (starter) return rowsOf(starter);
  const runner = [...home.frames(frame.depth + 1)].find(runsAwaitedWork);
  return (runner && attempt(() => callersOfWork(target, thread, runner))) ?? [];
}

/** Of the innermost work that has any. A caller that is running on this very thread is left out. */
function nearestCallers(parts: ModuleParts, thread: Thread): ChainRow[] {
  const { target } = parts;
  const running = new Set<Address | undefined>();
  const candidates: (() => ChainRow[])[] = [];
  let outermost: AsyncCall | undefined;
  for (const frame of thread.calls()) {
    if (frame.kind === 'emitted') continue;
    if (runsAwaitedWork(frame)) candidates.push(() => callersOfWork(target, thread, frame));
    const call = isFinished(frame) ? undefined : asyncCallOf(target, frame);
    if (!call) continue;
    outermost = call;
    running.add(attempt(() => call.address));
    candidates.push(() => callersOrStarter(parts, thread, call));
  }
  for (const candidate of candidates) {
    const callers = attempt(candidate)?.filter((row) => row.kind === 'label' || !running.has(row.call.address));
    if (callers?.length) return callers;
  }
  // Until a call has been suspended, its callers are on the real stack.
  return attempt(() => (outermost?.hasWaited ? endMarker(parts, outermost) : [])) ?? [];
}

/** Where several await one call, each has its branch, and a branch ends where it meets one that is shown already. */
export function* awaitingRows(parts: ModuleParts, thread: Thread): Generator<Row, void> {
  const shown = new Set<Address>();

  /** Tells whether there is room for more. */
  function* branches(callers: ChainRow[]): Generator<Row, boolean> {
    for (const [index, caller] of callers.entries()) {
      if (shown.size === deepestChain && callers.slice(index).some(({ kind }) => kind !== 'label')) return false;
      if (callers.length > 1) yield label(`Forks: several await this call; branch ${index + 1}`);
      if (caller.kind === 'label') yield caller;
      else if (shown.has(caller.call.address)) yield label('Joins a caller that is shown above');
      else {
        shown.add(caller.call.address);
        const next =
          caller.kind === 'running'
            ? callersOfStarter(parts, thread, caller)
            : callersOrStarter(parts, thread, caller.call);
        yield caller;
        if (!(yield* branches(next.length > 0 ? next : endMarker(parts, caller.call)))) return false;
      }
    }
    return true;
  }

  const callers = nearestCallers(parts, thread);
  if (callers.length === 0) return;
  yield label('Async Call Stack');
  if (!(yield* branches(callers))) yield cutMarker;
}
