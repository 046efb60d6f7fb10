// The calls that await each other directly form one chain of continuations, and have one task between them. To resume
// the chain, that task runs a loop, the dispatcher, which calls each continuation in turn. So a resumed call has the
// dispatcher below it on the stack, and its callers are what the dispatcher has yet to call.
import { CorValue } from '../../../cordebug/value';
import type { MethodDef } from '../../../metadata/definitions';
import { helpersType } from '../../../target/awaits';
import type { Frame } from '../../../target/frame';
import type { Address } from '../../../target/memory';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import { knownField } from '../../../target/types/private-fields';
import { Overlay } from '../../../values/overlay';
import { staticValue } from '../../../values/static-value';
import type { Value } from '../../../values/value';
import { Continuation } from './continuation';

export const chainTaskType = `${helpersType}+RuntimeAsyncTask\`1`;
const stateType = 'System.Runtime.CompilerServices.AsyncDispatcherInfo';
const deepestNesting = 10_000;

/** A chain of continuations from some point on. */
export interface Chain {
  first: Continuation | undefined;
  /** Nothing while the chain is being made. */
  task: Value | undefined;
}

export const isDispatcher = ({ name, owner }: MethodDef): boolean =>
  name.endsWith('DispatchContinuations') && owner.fullName === chainTaskType;

/** While async events are being traced, the dispatcher resumes a call through these. */
const isTracing = ({ owner }: MethodDef): boolean =>
  /^System\.Runtime\.CompilerServices\.(AsyncProfiler|AsyncHelpers\+RuntimeAsyncInstrumentation)/.test(owner.fullName);

/** The one that has resumed the call in this frame. Nothing while its caller is on the stack. */
export function dispatcherOf(thread: Thread, frame: Frame): Frame | undefined {
  for (const below of thread.callersOf(frame)) {
    if (!isTracing(below.definition)) return isDispatcher(below.definition) ? below : undefined;
  }
  return undefined;
}

/** Structs on a thread's stack that point at each other by a field `Next`, the innermost first. */
function* linked(pointer: Value): Generator<Value, void> {
  for (let count = 0, next = pointer; !next.isNull && count < deepestNesting; count++) {
    const struct = next.dereference();
    yield struct;
    next = struct.field('Next');
  }
}

/** Each dispatcher keeps its state in a local, and a thread static points at the innermost. */
function* dispatcherStates(target: Target, frame: Frame): Generator<Value, void> {
  const type = target.types.core(stateType);
  const current = knownField(type, 't_current');
  if (!current) return;
  using native = target.runtimeTypes.toNative(type);
  using pointer = new CorValue(native.staticField(current.definition.token, frame.native()));
  yield* linked(new Overlay(target).reference(current.type, pointer.referent ?? (0 as Address)));
}

/** What the dispatcher in this frame has yet to resume. */
export function restOfChain(target: Target, dispatcher: Frame): Chain | undefined {
  const [caller] = target.threads.get(dispatcher.threadId)?.callersOf(dispatcher) ?? [];
  for (const state of dispatcherStates(target, dispatcher)) {
    const { address } = state.place;
    if (address < dispatcher.stackAddress) continue;
    // As a dispatcher starts and ends, its state is not on the list.
    if (caller && address >= caller.stackAddress) return undefined;
    const task = state.field('CurrentTask');
    return { first: Continuation.at(target, state.field('NextContinuation')), task: task.isNull ? undefined : task };
  }
  return undefined;
}

/** Each dispatcher, and each stub that calls a runtime-async method for code that wants a task, has one in its frame. */
function* stackStates(target: Target, frame: Frame): Generator<Value, void> {
  const field = knownField(target.types.core(helpersType), 't_runtimeAsyncAwaitState');
  if (field) yield* linked(staticValue(new Overlay(target), field, frame).field('StackState'));
}

/** An address in the frame of the thread's innermost dispatcher or stub. */
export function startOfRunningChain(target: Target, frame: Frame): Address | undefined {
  const [innermost] = stackStates(target, frame);
  return innermost?.place.address;
}

/** The chains that the thread is suspending to await a task. Their outer calls may still be frames. */
export function* chainsBeingSuspended(target: Target, frame: Frame): Generator<Chain, void> {
  for (const state of stackStates(target, frame)) {
    const head = state.field('TaskContinuation');
    if (head.isNull) continue;
    const task = head.field('RuntimeAsyncTask');
    yield { first: Continuation.at(target, head), task: task.isNull ? undefined : task };
  }
}
