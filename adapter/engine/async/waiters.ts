// Who waits for an async call. A task lists what runs once it completes, and somewhere behind each entry of that list
// is the call that awaits it. All of it is read from memory.
import { userType } from '../../target/generated-names';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { qualifiedName } from '../../target/types/names';
import { type NamedType, namedPart } from '../../target/types/type';
import type { Value } from '../../values/value';
import type { AsyncCall, ResultSink } from './model';
import { fromEither } from './models';

export type Waiter =
  | { kind: 'call'; call: AsyncCall }
  /** A thread in `Wait` or `Result`, and the event that it waits on. */
  | { kind: 'thread'; event: Value }
  /** A callback that is no await. What it goes on to complete is known only to its code. */
  | { kind: 'unknown'; typeName: string };

const mostContinuations = 1000;
const parallelType = 'System.Threading.Tasks.Parallel';

/** What an object in a list of continuations is for, and the field that leads further. */
type Role = 'task' | 'relay' | 'continueWith' | 'source' | 'list' | 'event';

const roles: [type: string, role: Role, field?: string][] = [
  ['System.Threading.Tasks.Task', 'task'],
  ['System.Delegate', 'relay', '_target'],
  ['System.Threading.Tasks.AwaitTaskContinuation', 'relay', 'm_action'],
  ['System.Runtime.CompilerServices.AsyncMethodBuilderCore+ContinuationWrapper', 'relay', '_continuation'],
  ['System.Threading.Tasks.ContinueWithTaskContinuation', 'continueWith', 'm_task'],
  ['System.Threading.Tasks.Task+WhenEachState', 'source', '_waitForNextCompletedTask'],
  ['System.Collections.Generic.List`1', 'list'],
  ['System.Threading.ManualResetEventSlim', 'event'],
];

const knownRoles = new WeakMap<NamedType, { role?: Role; field?: string }>();

function roleOf(type: NamedType): { role?: Role; field?: string } {
  let known = knownRoles.get(type);
  if (!known) {
    const [, role, field] = roles.find(([name]) => type.ancestor(name)) ?? [];
    knownRoles.set(type, (known = { role, field }));
  }
  return known;
}

/** Nobody awaits a worker of `Parallel.ForEachAsync`. The last one to finish completes the task of the whole loop. */
function loopOf(call: AsyncCall): Value | undefined {
  if (userType(call.method.body.owner).fullName !== parallelType) return undefined;
  const isLoop = (type: NamedType): boolean =>
    type.definition.enclosing?.fullName === parallelType &&
    !!type.ancestor('System.Threading.Tasks.TaskCompletionSource');
  return call.findObject(isLoop)?.findField('_task');
}

export function sinkOf(call: AsyncCall): ResultSink | undefined {
  const task = loopOf(call);
  return task ? { kind: 'task', task } : call.sink;
}

class Walk {
  readonly found: Waiter[] = [];
  readonly visited = new Set<Address>();

  constructor(private readonly target: Target) {}

  take(sink: ResultSink): this {
    if (sink.kind === 'call') this.found.push(sink);
    else if (sink.kind === 'source') this.afterSource(sink.source);
    else {
      this.visited.add(sink.task.objectAddress);
      this.afterCompletionOf(sink.task);
    }
    return this;
  }

  /** For a task, or a pooled box. */
  private afterCompletionOf(task: Value): void {
    const continuation = task.findField('m_continuationObject');
    if (continuation) this.follow(continuation);
    else this.afterSource(task.field('_valueTaskSource'));
  }

  /**
   * For a `ManualResetValueTaskSourceCore`. An awaiting method leaves its box or its task as the state, others a
   * delegate.
   */
  afterSource(source: Value): this {
    const state = source.field('_continuationState');
    this.follow(state.isNull ? source.field('_continuation') : state);
    return this;
  }

  private follow(reference: Value): void {
    if (reference.isNull || this.visited.has(reference.objectAddress) || this.visited.size > mostContinuations) return;
    this.visited.add(reference.objectAddress);
    const continuation = reference.actual;
    const type = namedPart(continuation.type);
    // A plain object is the mark of a task that has finished.
    if (!type || type.primitive === 'object') return;

    const resumed = fromEither((model) => model.resumedBy(this.target, continuation));
    if (resumed) return void this.take(resumed);

    const { role, field } = roleOf(type);
    const next = field ? continuation.field(field) : continuation;
    switch (role) {
      case undefined:
        return void this.found.push({ kind: 'unknown', typeName: qualifiedName(userType(type.definition), []) });
      case 'task':
        return this.afterCompletionOf(continuation);
      case 'relay':
        return this.follow(next);
      case 'continueWith':
        return this.followContinueWith(next);
      case 'source':
        return void this.afterSource(next);
      case 'list':
        return this.followAll(continuation);
      case 'event':
        this.found.push({ kind: 'thread', event: reference });
    }
  }

  private followContinueWith(task: Value): void {
    if (task.isNull) return;
    if (task.field('m_continuationObject').isNull) this.found.push({ kind: 'unknown', typeName: 'Task.ContinueWith' });
    else this.follow(task);
  }

  private followAll(list: Value): void {
    const items = list.field('_items');
    const count = Math.min(list.field('_size').number(), mostContinuations);
    for (let index = 0; index < count; index++) this.follow(items.element(index));
  }
}

/** Those who wait for a result, through any combinators such as `WhenAll`. */
export const waitersAfter = (target: Target, sink: ResultSink | undefined): Waiter[] =>
  sink ? new Walk(target).take(sink).found : [];

/** For a `ManualResetValueTaskSourceCore`, or an operation of a channel, which has the same callback. */
export const waitersOfSource = (target: Target, source: Value): Waiter[] => new Walk(target).afterSource(source).found;

export const waitersOf = (target: Target, call: AsyncCall): Waiter[] => waitersAfter(target, sinkOf(call));

/** The objects that a result passes through: its task, and any such as the promise of a `WhenAll`. */
export const objectsAfter = (target: Target, sink: ResultSink | undefined): Address[] =>
  sink ? [...new Walk(target).take(sink).visited] : [];
