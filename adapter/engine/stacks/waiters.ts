// Who waits for an async call. A task lists what runs once it completes, and somewhere behind each entry of that list
// is the state machine of the method that awaits it. All of it is read from memory.
import { type StateMachine, stateMachineOfType, userType } from '../../target/generated-names';
import { isBuilderField } from '../../target/generated-variables';
import type { Address } from '../../target/memory';
import { instanceFields } from '../../target/types/fields';
import { qualifiedName } from '../../target/types/names';
import { type Field, type NamedType, namedPart } from '../../target/types/type';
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
  /** A callback that is no await. What it goes on to complete is known only to its code. */
  | { kind: 'unknown'; typeName: string };

const mostContinuations = 1000;

/** What an object in a list of continuations is for, and the field that leads further. */
type Role = 'box' | 'task' | 'relay' | 'continueWith' | 'source' | 'list' | 'event';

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

/** Where one of the framework's boxes has its state machine. */
export const machineField = (type: NamedType): Field | undefined =>
  type.isCore ? type.findField('StateMachine') : undefined;

const knownRoles = new WeakMap<NamedType, { role?: Role; field?: Field }>();

function roleOf(type: NamedType): { role?: Role; field?: Field } {
  let known = knownRoles.get(type);
  if (!known) {
    const machine = machineField(type);
    const [, role, field] = roles.find(([name]) => type.ancestor(name)) ?? [];
    known = machine ? { role: 'box', field: machine } : { role, field: field ? type.findField(field) : undefined };
    knownRoles.set(type, known);
  }
  return known;
}

export function asAsyncCall(value: Value): AsyncCall | undefined {
  const machine = value.actual;
  const type = machine.isNull ? undefined : namedPart(machine.type);
  const method = type && stateMachineOfType(type.module, type.definition);
  return type && method && method.kind !== 'iterator' ? { machine, type, method } : undefined;
}

/** The task or pooled box of a call. There is none before its first suspension. */
export function taskOf({ machine, type }: AsyncCall): Value | undefined {
  const field = type.fields.find(({ name }) => isBuilderField(name));
  const builder = field && machine.fieldOf(field);
  const task = builder?.findField('m_task') ?? builder?.findField('_builder')?.findField('m_task');
  return task?.isNull === false ? task : undefined;
}

/** The object that a call lives in: its state machine where that is a class, and otherwise its box, once it has one. */
export const objectOf = (call: AsyncCall): Value | undefined => (call.type.isValueType ? taskOf(call) : call.machine);

/** Tells calls apart until the program runs. */
export const addressOf = ({ machine, type }: AsyncCall): Address =>
  type.isValueType ? machine.place.address : machine.objectAddress;

/** Nobody awaits a worker of `Parallel.ForEachAsync`. The last one to finish completes the task of the whole loop. */
function loopOf({ machine, type }: AsyncCall): Value | undefined {
  if (userType(type.definition).fullName !== 'System.Threading.Tasks.Parallel') return undefined;
  const isLoop = (field: Field): boolean =>
    !!namedPart(field.type)?.ancestor('System.Threading.Tasks.TaskCompletionSource');
  const loop = instanceFields(type).find(isLoop);
  return loop && machine.fieldOf(loop).findField('_task');
}

class Walk {
  readonly found: Waiter[] = [];
  readonly visited = new Set<Address>();

  /** For a task, or a pooled box. */
  afterCompletionOf(task: Value): void {
    const continuation = task.findField('m_continuationObject');
    if (continuation) this.follow(continuation);
    else this.afterSource(task.field('_valueTaskSource'));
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

    const { role, field } = roleOf(type);
    const next = field ? continuation.fieldOf(field) : continuation;
    switch (role) {
      case 'box':
      case undefined: {
        const call = asAsyncCall(next);
        if (call) this.found.push({ kind: 'call', call });
        else if (role) this.afterCompletionOf(continuation);
        else this.found.push({ kind: 'unknown', typeName: qualifiedName(userType(type.definition), []) });
        return;
      }
      case 'task':
        return this.afterCompletionOf(continuation);
      case 'relay':
        return this.follow(next);
      case 'continueWith':
        return this.followContinueWith(next);
      case 'source':
        return this.afterSource(next);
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

/** Those who wait for a task, through any combinators such as `WhenAll`. */
export function waitersOfTask(task: Value): Waiter[] {
  const walk = new Walk();
  walk.afterCompletionOf(task);
  return walk.found;
}

/** A task, and the objects that its completion passes through, such as the promise of a `WhenAll`. */
export function objectsAfter(task: Value): Address[] {
  const walk = new Walk();
  walk.afterCompletionOf(task);
  return [task.objectAddress, ...walk.visited];
}

/** Those who wait for a call. */
export function waitersOf(call: AsyncCall): Waiter[] {
  if (call.method.kind === 'asyncIterator') {
    const walk = new Walk();
    walk.afterSource(call.machine.field('<>v__promiseOfValueOrEnd'));
    return walk.found;
  }
  const task = loopOf(call) ?? taskOf(call);
  return task ? waitersOfTask(task) : [];
}
