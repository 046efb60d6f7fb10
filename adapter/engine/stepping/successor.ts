// Where a step goes on when an async call ends.
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import { stateMachineOfType } from '../../target/generated-names';
import { type Address, addressBytes } from '../../target/memory';
import type { Module } from '../../target/module';
import { stackHolds } from '../../target/stack-memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Value } from '../../values/value';
import { type AsyncCall, taskOf, waitersOf } from '../stacks/waiters';
import { asyncCallOf } from './call-identity';
import { callsIn, currentRange } from './call-sites';

export type Successor =
  /** A suspended async method that awaits it. */
  | { kind: 'awaiter'; call: AsyncCall }
  /** Its caller: on its own thread if it never had to wait, else on one that is blocked until it ends. */
  | { kind: 'caller'; thread: Thread };

const mostCalls = 200;
const deepestWait = 8;
const blockingMethods = ['Wait', 'get_Result', 'GetResult'];

/** The wait's own variables are optimized away, but the event that it sleeps on is somewhere in its frames. */
export function isBlockedOn(target: Target, thread: Thread, event: Value): boolean {
  const frames = Array.from({ length: deepestWait }, (_, depth) => thread.frame(depth));
  const wait = frames.find((frame) => frame?.kind === 'managed' && frame.definition.name === 'SpinThenBlockingWait');
  const start = thread.top?.stackAddress;
  if (wait?.kind !== 'managed' || start === undefined) return false;
  // The innermost frame's own size is not known; a page holds it.
  const from = (start - 4096) as Address;
  const stack = attempt(() => target.memory.read(from, wait.stackAddress - from));
  return stack?.includes(addressBytes(event.objectAddress)) ?? false;
}

/** A wait spins before it tells the task, so until then only the waiting statement and its stack's memory show it. */
function isAboutToBlockOn(target: Target, thread: Thread, task: Value): boolean {
  for (const frame of thread.frames(1)) {
    const { module, definition, depth } = frame;
    if (depth > 2 * deepestWait) break;
    if (module === target.modules.core || !frame.statement) continue;
    if (stateMachineOfType(module, definition.owner)) continue;
    if (!callsIn(module, definition, currentRange(frame)).some(({ name }) => blockingMethods.includes(name))) continue;
    return stackHolds(target, thread, frame, [task.objectAddress]);
  }
  return false;
}

/** Whether the call is still inside the method that started it, or that asked an async iterator for its next item. */
function hasCallerOnStack(thread: Thread, frame: Frame): boolean {
  const kickoff = stateMachineOfType(frame.module, frame.definition.owner)?.kickoff;
  for (const { definition, module } of thread.callersOf(frame)) {
    if (definition === kickoff) return true;
    if (definition.owner === frame.definition.owner) return definition !== frame.definition;
    if (module === frame.module) return false;
  }
  return false;
}

/** The nearest that `isWanted`, looking through the async methods of libraries. Nothing if nobody waits yet. */
export function successorOf(
  target: Target,
  thread: Thread,
  frame: Frame,
  isWanted: (module: Module, moveNext: MethodDef) => boolean,
): Successor | undefined {
  const ending = asyncCallOf(target, frame);
  const calls = ending ? [ending] : [];
  for (const call of calls) {
    for (const waiter of attempt(() => waitersOf(call)) ?? []) {
      if (waiter.kind === 'thread') {
        const blocked = [...target.threads.values()].find((other) => isBlockedOn(target, other, waiter.event));
        if (blocked) return { kind: 'caller', thread: blocked };
      }
      if (waiter.kind !== 'call') continue;
      if (isWanted(waiter.call.type.module, waiter.call.method.moveNext)) return { kind: 'awaiter', call: waiter.call };
      if (calls.length < mostCalls) calls.push(waiter.call);
    }
  }
  if (hasCallerOnStack(thread, frame)) return { kind: 'caller', thread };
  const task = ending && attempt(() => taskOf(ending));
  const others = [...target.threads.values()].filter((other) => other !== thread);
  const late = task && others.find((other) => attempt(() => isAboutToBlockOn(target, other, task)));
  return late && { kind: 'caller', thread: late };
}
