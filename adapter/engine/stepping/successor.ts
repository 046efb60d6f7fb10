// Where a step goes on when an async call ends.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { threadBlockedOn } from '../async/blocked-thread';
import type { AsyncCall, AsyncMethod, ResultSink } from '../async/model';
import { asyncMethodOf, isDispatcher } from '../async/models';
import { sinkOf, waitersAfter } from '../async/waiters';

export type Successor =
  /** A suspended async method that awaits it. */
  | { kind: 'awaiter'; call: AsyncCall; isAwaitedByLibrary: boolean }
  /** Its caller: on its own thread if it never had to wait, else on one that is blocked until it ends. */
  | { kind: 'caller'; thread: Thread; from?: Frame }
  /** Nobody so far. The result stays in these: the call's own, or those of libraries that await it. */
  | { kind: 'unawaited'; sinks: ResultSink[]; isAwaitedByLibrary: boolean };

const mostCalls = 200;
const deepestAsker = 50;

/** An iterator can have its item on one thread while the call that asked for it has not returned on another. */
function askerOf(target: Target, own: Thread, iterator: AsyncCall): Successor | undefined {
  const { method, address } = iterator;
  for (const thread of target.threads.values()) {
    for (const frame of thread === own ? [] : thread.frames()) {
      if (frame.depth > deepestAsker) break;
      const isAsking = frame.definition.owner === method.body.owner && frame.definition.name.endsWith('Async');
      if (isAsking && method.callIn(target, frame)?.address === address) return { kind: 'caller', thread, from: frame };
    }
  }
  return undefined;
}

/** Whether the frame runs an async call that has been resumed, so that its caller is not on the stack. */
export function isResumed(thread: Thread, frame: Frame): boolean {
  const method = asyncMethodOf(frame);
  return method !== undefined && !method.entryOf(thread, frame);
}

/** The nearest among the frame's callers, unless one that `isShown` comes first. */
export function dispatcherBelow(thread: Thread, frame: Frame, isShown: (caller: Frame) => boolean): Frame | undefined {
  for (const caller of thread.callersOf(frame)) {
    if (isDispatcher(caller)) return caller;
    if (isShown(caller)) return undefined;
  }
  return undefined;
}

/** The nearest that `isWanted`, looking through the async methods of libraries. `first` gets the result of `frame`. */
export function successorOf(
  target: Target,
  { thread, frame }: { thread: Thread; frame: Frame },
  first: ResultSink | undefined,
  isWanted: (method: AsyncMethod) => boolean,
): Successor {
  const sinks = first ? [first] : [];
  const unawaited: ResultSink[] = [];
  for (const sink of sinks) {
    const waiters = attempt(() => waitersAfter(target, sink));
    if (waiters?.length === 0) unawaited.push(sink);
    for (const waiter of waiters ?? []) {
      const blocked = waiter.kind === 'thread' ? threadBlockedOn(target, waiter.event) : undefined;
      if (blocked) return { kind: 'caller', thread: blocked };
      if (waiter.kind !== 'call') continue;
      const { call } = waiter;
      if (isWanted(call.method)) return { kind: 'awaiter', call, isAwaitedByLibrary: sink !== first };
      const next = sinks.length < mostCalls ? attempt(() => sinkOf(call)) : undefined;
      if (next) sinks.push(next);
    }
  }
  if (asyncMethodOf(frame)?.entryOf(thread, frame)) return { kind: 'caller', thread };
  const iterator = unawaited.find((sink) => sink.kind === 'source')?.iterator;
  return (
    (iterator && askerOf(target, thread, iterator)) ?? {
      kind: 'unawaited',
      sinks: unawaited,
      isAwaitedByLibrary: sinks.length > 1,
    }
  );
}
