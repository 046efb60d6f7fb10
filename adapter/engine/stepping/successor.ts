// Where a step goes on when an async call ends.
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import { stateMachineOfType } from '../../target/generated-names';
import { type Address, addressBytes } from '../../target/memory';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Value } from '../../values/value';
import { addressOf, type AsyncCall, waitersOf } from '../stacks/waiters';
import { asyncCallOf } from './call-identity';

export type Successor =
  /** A suspended async method that awaits it. */
  | { kind: 'awaiter'; call: AsyncCall; isAwaitedByLibrary: boolean }
  /** Its caller: on its own thread if it never had to wait, else on one that is blocked until it ends. */
  | { kind: 'caller'; thread: Thread; from?: Frame }
  /** Nobody so far. These are the call itself, or those of libraries that await it. */
  | { kind: 'unawaited'; calls: AsyncCall[]; isAwaitedByLibrary: boolean };

const mostCalls = 200;
const deepestWait = 8;
const deepestAsker = 50;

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

/** An iterator can have its item on one thread while the call that asked for it has not returned on another. */
function askerOf(target: Target, own: Thread, iterator: AsyncCall): Successor | undefined {
  for (const thread of target.threads.values()) {
    for (const frame of thread === own ? [] : thread.frames()) {
      if (frame.depth > deepestAsker) break;
      const isAsking = frame.definition.owner === iterator.type.definition && frame.definition.name.endsWith('Async');
      const call = isAsking ? asyncCallOf(target, frame) : undefined;
      if (call && addressOf(call) === addressOf(iterator)) return { kind: 'caller', thread, from: frame };
    }
  }
  return undefined;
}

/** Whether the call is still inside the method that started it, or that asked an async iterator for its next item. */
export function hasCallerOnStack(thread: Thread, frame: Frame): boolean {
  const kickoff = stateMachineOfType(frame.module, frame.definition.owner)?.kickoff;
  for (const { definition, module } of thread.callersOf(frame)) {
    if (definition === kickoff) return true;
    if (definition.owner === frame.definition.owner) return definition !== frame.definition;
    if (module === frame.module) return false;
  }
  return false;
}

/** The nearest that `isWanted`, looking through the async methods of libraries. */
export function successorOf(
  target: Target,
  thread: Thread,
  frame: Frame,
  isWanted: (module: Module, moveNext: MethodDef) => boolean,
): Successor {
  const ending = asyncCallOf(target, frame);
  const calls = ending ? [ending] : [];
  const unawaited: AsyncCall[] = [];
  for (const call of calls) {
    const waiters = attempt(() => waitersOf(call));
    if (waiters?.length === 0) unawaited.push(call);
    for (const waiter of waiters ?? []) {
      if (waiter.kind === 'thread') {
        const blocked = [...target.threads.values()].find((other) => isBlockedOn(target, other, waiter.event));
        if (blocked) return { kind: 'caller', thread: blocked };
      }
      if (waiter.kind !== 'call') continue;
      if (isWanted(waiter.call.type.module, waiter.call.method.moveNext))
        return { kind: 'awaiter', call: waiter.call, isAwaitedByLibrary: call !== ending };
      if (calls.length < mostCalls) calls.push(waiter.call);
    }
  }
  if (hasCallerOnStack(thread, frame)) return { kind: 'caller', thread };
  const iterator = unawaited.find(({ method }) => method.kind === 'asyncIterator');
  return (
    (iterator && askerOf(target, thread, iterator)) ?? {
      kind: 'unawaited',
      calls: unawaited,
      isAwaitedByLibrary: calls.length > 1,
    }
  );
}
