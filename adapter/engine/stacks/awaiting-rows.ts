// The callers that await what a thread is running.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import type { Value } from '../../values/value';
import { receiverOf } from '../../values/variables';
import type { RunParts } from '../run-parts';
import { asyncCallOf } from '../stepping/call-identity';
import { asCallers, type Caller, callersOf, cutMarker, deepestChain, endMarker, expectsCaller } from './callers';
import { label, type Row } from './rows';
import { asyncMachineOf, isFinished } from './running-rows';
import { starterOf, starterOn, type StarterRow, type Work } from './starter';
import { addressOf, asAsyncCall, type AsyncCall, machineField, objectsAfter, taskOf, waitersOfTask } from './waiters';

/** Optimized code loses its `this`. If the call has been resumed, the box that did so is a few frames further down. */
function callOfResumer(target: Target, thread: Thread, frame: Frame): AsyncCall | undefined {
  for (const below of thread.callersOf(frame)) {
    if (below.module !== target.modules.core) return undefined;
    if (!machineField(below.method.owner)) continue;
    const call = attempt(() => {
      const machine = receiverOf(new Overlay(target), below)?.findField('StateMachine');
      return machine && asAsyncCall(machine);
    });
    if (call) return call.method.moveNext === frame.definition ? call : undefined;
  }
  return undefined;
}

type ChainRow = Caller | StarterRow;

const runsTask = (target: Target, { module, definition }: Frame): boolean =>
  module === target.modules.core && definition.name === 'ExecuteWithThreadLocal';

/** For the framework's frame that runs a task. Its own `this` is optimized away, but the task is the thread's current one. */
export function currentTaskOf(target: Target, frame: Frame): Value | undefined {
  const field = runsTask(target, frame) ? frame.method.owner.findField('t_currentTask') : undefined;
  const task = field && staticValue(new Overlay(target), field, frame);
  return task?.isNull === false ? task : undefined;
}

/** The delegate given to `Task.Run` is no async call, and yet it is awaited. */
function callersOfCurrentTask(target: Target, thread: Thread, frame: Frame): ChainRow[] {
  const task = currentTaskOf(target, frame);
  if (!task) return [];
  const callers = asCallers(target, waitersOfTask(task));
  const starter = callers.length > 0 ? undefined : starterOf(target, thread, { objects: objectsAfter(task) });
  return starter ? [starter] : callers;
}

function workOf(call: AsyncCall): Work {
  const task = taskOf(call);
  return { call, objects: [addressOf(call), ...(task ? objectsAfter(task) : [])] };
}

function callersOrStarter(run: RunParts, thread: Thread, call: AsyncCall): ChainRow[] {
  const callers = callersOf(run.target, call);
  if (callers.length > 0 || !expectsCaller(run, call)) return callers;
  const starter = attempt(() => taskOf(call) && starterOf(run.target, thread, workOf(call)));
  return starter ? [starter] : [];
}

/** A starter that has never been suspended has its own caller further down the same stack. */
function callersOfStarter({ target }: RunParts, thread: Thread, { call, frame }: StarterRow): ChainRow[] {
  const callers = callersOf(target, call);
  const home = target.threads.get(frame.threadId);
  if (callers.length > 0 || !home) return callers;
  const starter = attempt(() => starterOn(target, home, workOf(call), frame.depth + 1));
  if (starter) return [starter];
  const runner = [...home.frames(frame.depth + 1)].find((below) => runsTask(target, below));
  return (runner && attempt(() => callersOfCurrentTask(target, thread, runner))) ?? [];
}

/** Of the innermost work that has any. A caller that is running on this very thread is left out. */
function nearestCallers(run: RunParts, thread: Thread): ChainRow[] {
  const { target } = run;
  const running = new Set<Address | undefined>();
  const candidates: (() => ChainRow[])[] = [];
  let outermost: AsyncCall | undefined;
  for (const frame of thread.calls()) {
    if (frame.kind === 'emitted') continue;
    if (runsTask(target, frame)) candidates.push(() => callersOfCurrentTask(target, thread, frame));
    if (!asyncMachineOf(frame) || isFinished(frame)) continue;
    const resumed = frame.module.isOptimized ? callOfResumer(target, thread, frame) : undefined;
    const call = resumed ?? asyncCallOf(target, frame);
    if (!call) continue;
    outermost = call;
    running.add(attempt(() => addressOf(call)));
    candidates.push(() => callersOrStarter(run, thread, call));
  }
  for (const candidate of candidates) {
    const callers = attempt(candidate)?.filter((row) => row.kind === 'label' || !running.has(addressOf(row.call)));
    if (callers?.length) return callers;
  }
  // Until a call has been suspended, its callers are on the real stack.
  return attempt(() => outermost && taskOf(outermost) && endMarker(run, outermost)) ?? [];
}

/** Where several await one call, each has its branch, and a branch ends where it meets one that is shown already. */
export function* awaitingRows(run: RunParts, thread: Thread): Generator<Row, void> {
  const shown = new Set<Address>();

  /** Tells whether there is room for more. */
  function* branches(callers: ChainRow[]): Generator<Row, boolean> {
    for (const [index, caller] of callers.entries()) {
      if (shown.size === deepestChain && callers.slice(index).some(({ kind }) => kind !== 'label')) return false;
      if (callers.length > 1) yield label(`Forks: several await this call; branch ${index + 1}`);
      if (caller.kind === 'label') yield caller;
      else if (shown.has(addressOf(caller.call))) yield label('Joins a caller that is shown above');
      else {
        shown.add(addressOf(caller.call));
        const next =
          caller.kind === 'running'
            ? callersOfStarter(run, thread, caller)
            : callersOrStarter(run, thread, caller.call);
        yield caller;
        if (!(yield* branches(next.length > 0 ? next : endMarker(run, caller.call)))) return false;
      }
    }
    return true;
  }

  const callers = nearestCallers(run, thread);
  if (callers.length === 0) return;
  yield label('Async Call Stack');
  if (!(yield* branches(callers))) yield cutMarker;
}
