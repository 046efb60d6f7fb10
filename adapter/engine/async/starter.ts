// Work that goes to the thread pool often reaches a breakpoint before the thread that started it has suspended the
// caller. No task knows of that caller yet: it is a frame on the other thread, in the middle of its await.
import { attempt } from '../../errors/failure';
import { callsIn } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import { statementAt } from '../../target/sequence-points';
import { stackHolds } from '../../target/stack-memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { isFramework } from '../../target/types/definitions';
import type { AsyncCall, ResultSink } from './model';
import { asyncCallOf, asyncMethodOf, fromEither } from './models';
import { objectsAfter } from './waiters';

export interface Starter {
  call: AsyncCall;
  /** Nothing once it has given up its frame. */
  frame?: Frame;
}

/** Something that runs, and that nobody waits for so far. */
interface Work {
  /** Its call's own object, its task, and the tasks that wrap that one. */
  objects: Address[];
  call?: AsyncCall;
}

export function workOf(target: Target, sink: ResultSink | undefined, call?: AsyncCall): Work {
  return { call, objects: [...(call ? [call.address] : []), ...objectsAfter(target, sink)] };
}

const deepestSearch = 200;
const startingMethods = ['Invoke', 'MoveNextAsync', 'Run', 'StartNew', 'WhenAll', 'WhenAny'];

function isAtAwait(frame: Frame): boolean {
  const awaits = asyncMethodOf(frame)?.awaits ?? [];
  const statement = awaits.length > 0 ? frame.statement : undefined;
  return !!statement && awaits.some((offset) => statementAt(frame.points, offset) === statement);
}

/** The last thing that a state machine does before it suspends is to store the awaiter in a field. */
function hasAwaiterFor({ awaited: { task } }: AsyncCall, { objects }: Work): boolean {
  return task !== undefined && objects.includes(task.objectAddress);
}

function mayStart(frame: Frame, call: AsyncCall | undefined): boolean {
  const { module, definition, statement, offset } = frame;
  const name = call?.method.declared.name;
  // The offset of a caller is where the call's arguments begin, or even its statement.
  const end = frame.points.find((point) => point.offset > offset)?.offset ?? Infinity;
  const calls = callsIn(module, definition, { start: statement?.offset ?? offset, end });
  return calls.some((site) => site.name === name || startingMethods.includes(site.name));
}

/**
 * Looks at the frames of one thread, outwards from a depth. Until the awaiter is stored, only the stack shows the task.
 */
function starterOn(target: Target, thread: Thread, work: Work, from: number): Starter | undefined {
  for (const frame of thread.frames(from)) {
    if (frame.depth > from + deepestSearch) return undefined;
    const call = isAtAwait(frame) ? asyncCallOf(target, frame) : undefined;
    if (!call || call.address === work.call?.address) continue;
    if (hasAwaiterFor(call, work)) return { call, frame };
    if (mayStart(frame, work.call) && stackHolds(target, thread, frame, work.objects)) return { call, frame };
  }
  return undefined;
}

/** Looks on all threads but `own`, whose frames the user sees anyway. */
export function starterOf(target: Target, own: Thread, work: Work): Starter | undefined {
  for (const thread of target.threads.values()) {
    if (thread === own) continue;
    const call = attempt(() => fromEither((model) => model.aboutToAwait(target, thread, work.objects)));
    const starter = call ? { call } : attempt(() => starterOn(target, thread, work, 0));
    if (starter) return starter;
  }
  return undefined;
}

/** A starter that has never been suspended has its own caller further down the same stack. */
export function starterBelow(target: Target, thread: Thread, call: AsyncCall, frame: Frame): Starter | undefined {
  const entry = call.method.entryOf(thread, frame);
  for (const below of entry ? thread.callersOf(entry) : []) {
    const caller = isAtAwait(below) && mayStart(below, call) ? asyncCallOf(target, below) : undefined;
    if (caller) return { call: caller, frame: below };
    if (!isFramework(below.module)) break;
  }
  return starterOn(target, thread, workOf(target, call.sink, call), frame.depth + 1);
}
