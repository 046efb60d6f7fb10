// Who waits for an async call. A task lists what runs once it completes, and somewhere behind each entry of that list
// is the state machine of the method that awaits it. All of it is read from memory.
import { type StateMachine, stateMachineOfType } from '../../target/generated-names';
import type { Address } from '../../target/memory';
import { typeName } from '../../target/types/names';
import { type NamedType, namedPart } from '../../target/types/type';
import type { Value } from '../../values/value';

export interface AsyncCall {
  /** The state machine, by its runtime type. It is a class in a Debug build, and a struct in a Release build. */
  machine: Value;
  type: NamedType;
  method: StateMachine;
}

export type Waiter =
  | { kind: 'call'; call: AsyncCall }
  /** A thread in `Wait` or `Result`, and the event that it waits on. */
  | { kind: 'thread'; event: Value }
  | { kind: 'unknown'; typeName: string };

const taskType = 'System.Threading.Tasks.Task';
const mostContinuations = 1000;

/** For a continuation that only passes the completion on: its type, and the field that leads further. */
const relays = [
  ['System.Delegate', '_target'],
  ['System.Threading.Tasks.AwaitTaskContinuation', 'm_action'],
  ['System.Threading.Tasks.ContinueWithTaskContinuation', 'm_task'],
  ['System.Runtime.CompilerServices.AsyncMethodBuilderCore+ContinuationWrapper', '_continuation'],
] as const;

export function asAsyncCall(value: Value): AsyncCall | undefined {
  const machine = value.actual;
  const type = machine.isNull ? undefined : namedPart(machine.type);
  const method = type && stateMachineOfType(type.module, type.definition);
  return type && method && method.kind !== 'iterator' ? { machine, type, method } : undefined;
}

/** The task or pooled box of a call. There is none before its first suspension. */
export function taskOf({ machine }: AsyncCall): Value | undefined {
  const builder = machine.findField('<>t__builder');
  const task = builder?.findField('m_task') ?? builder?.findField('_builder')?.findField('m_task');
  return task?.isNull === false ? task : undefined;
}

class Walk {
  readonly found: Waiter[] = [];
  private readonly visited = new Set<Address>();

  /** For a task, or a pooled box. */
  afterCompletionOf(task: Value): void {
    const source = task.findField('_valueTaskSource');
    if (source) this.afterSource(source);
    else this.follow(task.field('m_continuationObject'));
  }

  /** For a `ManualResetValueTaskSourceCore`. An awaiting method leaves its box as the state, others a delegate. */
  afterSource(source: Value): void {
    const state = source.field('_continuationState');
    this.follow(state.isNull ? source.field('_continuation') : state);
  }

  private follow(reference: Value): void {
    if (reference.isNull || this.visited.has(reference.objectAddress) || this.visited.size > mostContinuations) return;
    this.visited.add(reference.objectAddress);
    const continuation = reference.actual;
    const type = namedPart(continuation.type);
    // A plain object is the mark of a task that has finished.
    if (!type || type.primitive === 'object') return;

    const machine = type.isCore ? continuation.findField('StateMachine') : undefined;
    const call = asAsyncCall(machine ?? continuation);
    const relay = relays.find(([name]) => type.ancestor(name));
    if (call) this.found.push({ kind: 'call', call });
    else if (type.ancestor(taskType)) this.afterCompletionOf(continuation);
    else if (relay) this.follow(continuation.field(relay[1]));
    else if (type.fullName === 'System.Collections.Generic.List`1') this.followAll(continuation);
    else if (type.ancestor('System.Threading.ManualResetEventSlim'))
      this.found.push({ kind: 'thread', event: reference });
    else this.found.push({ kind: 'unknown', typeName: typeName(type) });
  }

  private followAll(list: Value): void {
    const items = list.field('_items');
    const count = Math.min(list.field('_size').number(), mostContinuations);
    for (let index = 0; index < count; index++) this.follow(items.element(index));
  }
}

/** Those who wait for this call itself, through any combinators such as `WhenAll`. */
export function waitersOf(call: AsyncCall): Waiter[] {
  const walk = new Walk();
  const promise = call.machine.findField('<>v__promiseOfValueOrEnd');
  const task = promise ? undefined : taskOf(call);
  if (promise) walk.afterSource(promise);
  if (task) walk.afterCompletionOf(task);
  return walk.found;
}
