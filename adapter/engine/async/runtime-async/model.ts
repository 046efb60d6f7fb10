// A runtime-async method keeps its own body and its variables. To suspend, the JIT's code copies the variables into a
// continuation and returns that, and each caller that awaits the call directly does the same. Tasks are made only where
// code needs one, by stubs that no stack shows.
import type { IlRange } from '../../../cordebug/stepper';
import { attempt } from '../../../errors/failure';
import type { MethodDef } from '../../../metadata/definitions';
import type { Instruction } from '../../../metadata/instructions';
import type { ExceptionHandler } from '../../../metadata/method-body';
import type { IlOffset } from '../../../metadata/tokens';
import { helpersType } from '../../../target/awaits';
import { type CallSite, currentRange } from '../../../target/call-sites';
import type { Frame } from '../../../target/frame';
import { handlersOf, instructionsOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import { namedPart } from '../../../target/types/type';
import type { Value } from '../../../values/value';
import type {
  AsyncCall,
  AsyncMethod,
  AsyncModel,
  AsyncReport,
  AsyncWatch,
  AwaitResult,
  ResultSink,
  WatchParts,
} from '../model';
import { type Await, awaitsIn } from './awaits';
import { RunningCall, SuspendedCall } from './call';
import { keepChanges } from './changes';
import { Continuation } from './continuation';
import {
  type Chain,
  chainsBeingSuspended,
  chainTaskType,
  dispatcherOf,
  isDispatcher,
  restOfChain,
  startOfRunningChain,
} from './dispatcher';
import { ContinuationWatch } from './watch';

const taskContinuationType = 'System.Runtime.CompilerServices.RuntimeAsyncTaskContinuation';
const longestChain = 100_000;

class RuntimeAsyncMethod implements AsyncMethod {
  readonly declared: MethodDef;
  readonly isIterator = false;
  readonly keepChanges = keepChanges;
  private knownAwaits: readonly Await[] | undefined;

  constructor(
    readonly module: Module,
    readonly body: MethodDef,
  ) {
    this.declared = body;
  }

  get handlers(): readonly ExceptionHandler[] {
    return handlersOf(this.module, this.body);
  }

  get awaits(): readonly IlOffset[] {
    return this.allAwaits.map(({ offset }) => offset);
  }

  callIn(target: Target, frame: Frame): AsyncCall {
    const thread = target.threads.get(frame.threadId);
    const dispatcher = thread && dispatcherOf(thread, frame);
    return new RunningCall(target, this, frame, dispatcher && (() => sinkOf(target, restOfChain(target, dispatcher))));
  }

  /** Its frame is gone before those who await it run. */
  isFinishedIn(): boolean {
    return false;
  }

  /** The JIT's code for that counts to the call that is awaited. */
  rethrowsIn(frame: Frame): boolean {
    const { end } = currentRange(frame);
    const next = this.awaits.find((offset) => frame.offset <= offset && offset < end);
    const isThrow = ({ name, offset }: Instruction): boolean =>
      name === 'throw' && frame.offset <= offset && offset < (next ?? 0);
    return frame.depth === 0 && next !== undefined && !instructionsOf(this.module, this.body).some(isThrow);
  }

  restOfAwait(frame: Frame, callee?: MethodDef): IlRange | undefined {
    const { start, end } = currentRange(frame);
    const isAwaited = ({ name, offset }: CallSite): boolean =>
      offset >= frame.offset && offset < end && `.${callee?.name ?? ''}`.endsWith(`.${name}`);
    const current = this.allAwaits.find(({ offset, preparations, local }) =>
      callee ? local !== undefined && preparations.some(isAwaited) : offset === frame.offset,
    );
    if (!current) return undefined;
    // The code that throws again counts to an earlier offset. A Release build has no temporary, so the store can end
    // the statement.
    return { start, end: current.end < end ? current.end : current.offset + 1 };
  }

  resultOf(call: CallSite): AwaitResult | undefined {
    for (const { offset, preparations, getResult, local, end } of this.allAwaits) {
      if (call.offset === getResult) return { kind: 'returned' };
      if (call.offset === offset && local !== undefined) return { kind: 'stored', local, offset: end };
      if (call.offset === offset || preparations.some((each) => each.offset === call.offset)) return { kind: 'none' };
    }
    return undefined;
  }

  includes(): boolean {
    return false;
  }

  entryOf(thread: Thread, frame: Frame): Frame | undefined {
    return dispatcherOf(thread, frame) ? undefined : frame;
  }

  resumerOf(thread: Thread, frame: Frame): Frame {
    return dispatcherOf(thread, frame) ?? frame;
  }

  watch(parts: WatchParts, call: AsyncCall | undefined, report: AsyncReport): AsyncWatch {
    return new ContinuationWatch(parts, this, call instanceof SuspendedCall ? call.continuation : undefined, report);
  }

  private get allAwaits(): readonly Await[] {
    return (this.knownAwaits ??= awaitsIn(this.module, this.body));
  }
}

const methods = new WeakMap<MethodDef, RuntimeAsyncMethod>();

/** The methods that implement `await` are runtime-async themselves, and are part of the await in their caller. */
function methodOf(module: Module, body: MethodDef): RuntimeAsyncMethod | undefined {
  if (!body.isRuntimeAsync || body.owner.fullName === helpersType) return undefined;
  if (!methods.has(body)) methods.set(body, new RuntimeAsyncMethod(module, body));
  return methods.get(body);
}

function* continuationsOf({ first }: Chain): Generator<Continuation, void> {
  for (let count = 0, next = first; next && count < longestChain; count++, next = next.next) yield next;
}

function* callsOf(target: Target, chain: Chain): Generator<SuspendedCall, void> {
  let awaited: AsyncCall['awaited'] = { task: chain.first?.awaitedTask, suppressesThrowing: false };
  for (const continuation of continuationsOf(chain)) {
    const { point } = continuation;
    const method = point && methodOf(point.module, point.definition);
    if (point?.definition.name === 'AwaitTaskWithRareOptions') awaited = { suppressesThrowing: true };
    if (!method) continue;
    const sink = (): ResultSink | undefined => sinkOf(target, { ...chain, first: continuation.next });
    yield new SuspendedCall(target, method, continuation, point, awaited, sink);
    awaited = { suppressesThrowing: false };
  }
}

function sinkOf(target: Target, chain: Chain | undefined): ResultSink | undefined {
  const [call] = chain ? callsOf(target, chain) : [];
  return call ? { kind: 'call', call } : chain?.task && { kind: 'task', task: chain.task };
}

/** While the chain runs, its task has no continuation. */
const chainOf = (target: Target, task: Value): Chain => ({
  first: Continuation.at(target, task.field('m_stateObject')),
  task,
});

const hasRuntimeAsync = ({ profile }: Target): boolean => profile.assumes('runtimeAsync');

export const runtimeAsync: AsyncModel = {
  methodOf,

  /** A task is given the chain's first continuation, and any other awaiter the chain's task or a delegate of it. */
  resumedBy(target, object) {
    const name = namedPart(object.type)?.fullName;
    if (name === chainTaskType) return sinkOf(target, chainOf(target, object));
    if (name !== taskContinuationType) return undefined;
    return sinkOf(target, { first: Continuation.at(target, object), task: object.field('RuntimeAsyncTask').actual });
  },

  holderOf(target, { fullName }) {
    return fullName === chainTaskType ? (task) => [...callsOf(target, chainOf(target, task))] : undefined;
  },

  suspendedOn(target, thread) {
    if (!hasRuntimeAsync(target)) return [];
    return [...thread.calls()].flatMap((frame) => {
      const rest = frame.kind === 'managed' && isDispatcher(frame.definition) && restOfChain(target, frame);
      return rest ? [...callsOf(target, rest)] : [];
    });
  },

  aboutToAwait(target, thread, tasks) {
    const [frame] = hasRuntimeAsync(target) ? thread.frames() : [];
    // A thread that has never run such a call has no state for it.
    for (const chain of (frame && attempt(() => [...chainsBeingSuspended(target, frame)])) ?? []) {
      const task = chain.first?.awaitedTask;
      if (task && tasks.includes(task.objectAddress)) return callsOf(target, chain).next().value ?? undefined;
    }
    return undefined;
  },

  calleeOfStub(target, thread) {
    const [top] = hasRuntimeAsync(target) ? thread.frames() : [];
    const start = top && startOfRunningChain(target, top);
    let callee: Frame | undefined;
    for (const frame of start === undefined ? [] : thread.calls()) {
      if (frame.kind !== 'managed') continue;
      if (frame.stackAddress > (start ?? 0)) break;
      callee = frame;
    }
    return callee?.definition.isRuntimeAsync ? callee : undefined;
  },

  isDispatcher: (_, method) => isDispatcher(method),

  dispatchOf(target, frame) {
    const chain = isDispatcher(frame.definition) ? restOfChain(target, frame) : undefined;
    if (!chain) return undefined;
    return {
      sink: sinkOf(target, chain),
      failure() {
        const all = [...continuationsOf(chain)];
        const catcher = all.find(({ takesExceptions }) => takesExceptions);
        const passed = new Set(all.slice(0, catcher && all.indexOf(catcher)).map(({ address }) => address));
        return {
          skipped: [...callsOf(target, chain)].filter(({ address }) => passed.has(address)),
          sink: sinkOf(target, { ...chain, first: catcher }),
        };
      },
    };
  },
};
