// The callers that await what a thread is running.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import { receiverOf } from '../../values/variables';
import type { RunParts } from '../run-parts';
import { asyncCallOf } from '../stepping/call-identity';
import { asCallers, type Caller, callersOf, cutMarker, deepestChain, endMarker } from './callers';
import { label, type Row } from './rows';
import { asyncMachineOf, isFinished } from './running-rows';
import { addressOf, asAsyncCall, type AsyncCall, machineField, waitersOfTask } from './waiters';

/** Optimized code loses its `this`. If the call has been resumed, the box that did so is a few frames further down. */
function callOfResumer(target: Target, thread: Thread, frame: Frame): AsyncCall | undefined {
  for (const below of thread.frames(frame.depth + 1)) {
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

/** The delegate given to `Task.Run` is no async call, and yet it is awaited. */
function callersOfCurrentTask(target: Target, frame: Frame): Caller[] | undefined {
  const field = frame.method.owner.findField('t_currentTask');
  return attempt(() => {
    const task = field && staticValue(new Overlay(target), field, frame);
    return task && !task.isNull ? asCallers(target, waitersOfTask(task)) : [];
  });
}

/** Of the innermost work that has any. A caller that is running on this very thread is left out. */
function nearestCallers(target: Target, thread: Thread): Caller[] {
  const running = new Set<Address | undefined>();
  const candidates: Caller[][] = [];
  for (const frame of thread.frames()) {
    if (frame.module === target.modules.core && frame.definition.name === 'ExecuteWithThreadLocal') {
      candidates.push(callersOfCurrentTask(target, frame) ?? []);
    }
    if (!asyncMachineOf(frame) || isFinished(frame)) continue;
    const resumed = frame.module.isOptimized ? callOfResumer(target, thread, frame) : undefined;
    const call = resumed ?? asyncCallOf(target, frame);
    if (!call) continue;
    running.add(attempt(() => addressOf(call)));
    candidates.push(callersOf(target, call));
  }
  const isElsewhere = (caller: Caller): boolean => caller.kind === 'label' || !running.has(addressOf(caller.call));
  return candidates.map((callers) => callers.filter(isElsewhere)).find((callers) => callers.length > 0) ?? [];
}

/** Where several await one call, each has its branch, and a branch ends where it meets one that is shown already. */
export function* awaitingRows(run: RunParts, thread: Thread): Generator<Row, void> {
  const shown = new Set<Address>();

  /** Tells whether there is room for more. */
  function* branches(callers: Caller[]): Generator<Row, boolean> {
    for (const [index, caller] of callers.entries()) {
      if (shown.size === deepestChain && callers.slice(index).some(({ kind }) => kind === 'awaiting')) return false;
      if (callers.length > 1) yield label(`Forks: several await this call; branch ${index + 1}`);
      if (caller.kind === 'label') yield caller;
      else if (shown.has(addressOf(caller.call))) yield label('Joins a caller that is shown above');
      else {
        shown.add(addressOf(caller.call));
        const next = callersOf(run.target, caller.call);
        yield caller;
        if (!(yield* branches(next.length > 0 ? next : endMarker(run, caller.call)))) return false;
      }
    }
    return true;
  }

  const callers = nearestCallers(run.target, thread);
  if (callers.length === 0) return;
  yield label('Async Call Stack');
  if (!(yield* branches(callers))) yield cutMarker;
}
