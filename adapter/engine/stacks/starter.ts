// Work that goes to the thread pool often reaches a breakpoint before the thread that started it has suspended the
// caller. No task knows of that caller yet: it is a frame on the other thread, in the middle of its await.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import { isAwaiterField } from '../../target/generated-variables';
import type { Address } from '../../target/memory';
import { statementAt } from '../../target/sequence-points';
import { stackHolds } from '../../target/stack-memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { instanceFields } from '../../target/types/fields';
import { asyncCallOf } from '../stepping/call-identity';
import { callsIn } from '../stepping/call-sites';
import type { RunningRow } from './rows';
import { addressOf, type AsyncCall } from './waiters';

export interface StarterRow extends RunningRow {
  call: AsyncCall;
}

/** Something that runs, and that nobody waits for so far. */
export interface Work {
  /** Its state machine, its task, and the tasks that wrap that one. */
  objects: Address[];
  call?: AsyncCall;
}

const deepestSearch = 200;
const startingMethods = ['Invoke', 'MoveNextAsync', 'Run', 'StartNew', 'WhenAll', 'WhenAny'];

function isAtAwait({ module, definition, points, statement }: Frame): boolean {
  const awaits = statement && module.debugInfo.asyncInfo(definition.token)?.awaits;
  return awaits?.some(({ yieldOffset }) => statementAt(points, yieldOffset) === statement) ?? false;
}

/** The last thing that a caller does before it suspends is to store the awaiter in a field. */
function hasAwaiterFor({ machine, type }: AsyncCall, { objects }: Work): boolean {
  return instanceFields(type).some((field) => {
    const task = isAwaiterField(field.name) ? machine.fieldOf(field).findField('m_task') : undefined;
    return task !== undefined && objects.includes(task.objectAddress);
  });
}

/** Before that, the task is in a temporary, which only the memory of the stack shows. */
function hasStarted(target: Target, thread: Thread, frame: Frame, { objects, call }: Work): boolean {
  const { module, definition, statement, offset } = frame;
  const name = call?.method.kickoff.name;
  // The offset of a caller is where the call's arguments begin, or even its statement.
  const end = frame.points.find((point) => point.offset > offset)?.offset ?? Infinity;
  const calls = callsIn(module, definition, { start: statement?.offset ?? offset, end });
  if (!calls.some((site) => site.name === name || startingMethods.includes(site.name))) return false;
  return stackHolds(target, thread, frame, objects);
}

/** Looks at the frames of one thread, outwards from a depth. */
export function starterOn(target: Target, thread: Thread, work: Work, from: number): StarterRow | undefined {
  for (const frame of thread.frames(from)) {
    if (frame.depth > from + deepestSearch) return undefined;
    const call = isAtAwait(frame) ? asyncCallOf(target, frame) : undefined;
    if (!call || (work.call && addressOf(call) === addressOf(work.call))) continue;
    if (hasAwaiterFor(call, work) || hasStarted(target, thread, frame, work)) return { kind: 'running', frame, call };
  }
  return undefined;
}

/** Looks on all threads but `own`, whose frames the user sees anyway. */
export function starterOf(target: Target, own: Thread, work: Work): StarterRow | undefined {
  for (const thread of target.threads.values()) {
    const starter = thread === own ? undefined : attempt(() => starterOn(target, thread, work, 0));
    if (starter) return starter;
  }
  return undefined;
}
