// The runtime finds the first handler of an exception, and that is often not where it ends: an async method's hidden
// catch puts it into a task, and libraries catch to throw again. So the search is carried on from there, without running
// anything: up the stack, into whoever awaits a task, and into a thread that is blocked on one.
import { attempt } from '../../errors/failure';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { StateMachine } from '../../target/generated-names';
import { isAwaiterField } from '../../target/generated-variables';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { isInstanceOf } from '../../target/types/assignability';
import { type Method, type NamedType, namedPart } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import type { Value } from '../../values/value';
import { writtenMain } from '../breakpoints/entry-stop';
import { starterOf } from '../stacks/starter';
import { resumeOffsetOf } from '../stacks/suspension';
import { addressOf, type AsyncCall, taskOf, type Waiter, waitersOf, waitersOfTask } from '../stacks/waiters';
import { asyncCallOf } from '../stepping/call-identity';
import { callsAhead } from '../stepping/call-sites';
import { isBlockedOn } from '../stepping/successor';
import { endsTestEarly, expectsExceptions } from '../test-frameworks';
import { asyncMethodOf, caughtType, clausesAround, handlerAt, liveFrames, wrappersOf } from './clauses';
import { endsStoppedService } from './hosted-services';
import { taskUse } from './task-use';
import { findFrame, type MethodTest } from './throw-site';

export type Fate =
  /** A catch of the user's takes it, a test framework does as the test has asked, or the host as it stops a service. */
  | 'caught'
  /** It depends on a `when` filter, or on a task that nobody awaits yet. */
  | 'open'
  /** A library takes it that has asked to tell the debugger itself. */
  | 'deferred'
  /** No catch of the user's is left for it. */
  | 'leaves';

/** Of several ways that an exception takes, the first in this order counts. */
const precedence: readonly Fate[] = ['caught', 'open', 'deferred', 'leaves'];

const firstOf = (fates: (Fate | undefined)[]): Fate | undefined => precedence.find((fate) => fates.includes(fate));

/** An exception on its way. */
interface Flight {
  /** What it may be by now: libraries wrap it. */
  readonly types: readonly NamedType[];
  /** Whether a library other than the core one has caught it. Then only a catch of the user's calls off the stop. */
  readonly hasLeft: boolean;
}

/** The work whose task takes the exception, as far as it is known. */
interface Failing {
  readonly task?: Value;
  readonly call?: AsyncCall;
}

const mostCalls = 1000;
const mostFrames = 2000;
const taskType = 'System.Threading.Tasks.Task';
const loopType = 'System.Threading.Tasks.TaskReplicator';
const disablesStops = 'System.Diagnostics.DebuggerDisableUserUnhandledExceptionsAttribute';

/** Tasks that succeed whatever becomes of the one they wait for. */
const absorbsFailure = /WhenAny|CompleteOnInvokePromise|Continuation(Result)?Task/;
const suppressThrowing = 2;

/** What the call is awaiting: the fields for its other awaits are cleared. */
function awaited({ machine, type }: AsyncCall): { task: Value; options: number } | undefined {
  for (const field of type.fields) {
    const awaiter = isAwaiterField(field.name) ? machine.fieldOf(field) : undefined;
    const task = awaiter?.findField('m_task') ?? awaiter?.findField('_value')?.findField('_obj');
    if (task?.isNull === false) return { task, options: awaiter?.findField('m_options')?.number() ?? 0 };
  }
  return undefined;
}

/** Whether the await at which the call is suspended throws when the task behind it fails. */
function awaitThrows(call: AsyncCall): boolean {
  const { task, options = 0 } = awaited(call) ?? {};
  const kind = task && namedPart(task.actual.type)?.definition.name;
  return (options & suppressThrowing) === 0 && !absorbsFailure.test(kind ?? '');
}

/** ASP.NET Core's error pages have the attribute, but call the debugger only when the throwing frames are gone. */
function tellsDebuggerItself({ module, definition }: Method): boolean {
  const { token } = asyncMethodOf(module, definition)?.kickoff ?? definition;
  return (
    module.assemblyName !== 'Microsoft.AspNetCore.Diagnostics' && !!module.metadata.attribute(token, disablesStops)
  );
}

/** Nobody can catch what an `async void` method or an async `Main` throws. */
function endsProgram(module: Module, { kickoff }: StateMachine): boolean {
  const { returnType } = kickoff.signature;
  const { entryPoint } = module.image;
  const isVoid = returnType.kind === 'primitive' && returnType.name === 'void';
  return isVoid || (entryPoint !== undefined && writtenMain(module, entryPoint) === kickoff.token);
}

/** The depth of the method that started the async call, or asked for its next item, if that is still on the stack. */
function starterDepth(thread: Thread, frame: Frame, { kickoff }: StateMachine): number | undefined {
  for (const { definition, module, depth } of thread.frames(frame.depth + 1)) {
    if (definition === kickoff || (definition.owner === frame.definition.owner && definition !== frame.definition))
      return depth;
    if (module === frame.module || !/^(Start|MoveNext)$/.test(definition.name)) return undefined;
  }
  return undefined;
}

const runsTask = ({ definition }: Frame): boolean =>
  definition.name === 'ExecuteWithThreadLocal' && definition.owner.fullName === taskType;

/** One search for what becomes of one exception. */
export class FateSearch {
  private calls = 0;

  constructor(
    private readonly overlay: Overlay,
    private readonly isUsers: MethodTest,
    private readonly thrower: Thread,
  ) {}

  /** From the handler that the runtime has chosen. */
  fromHandler(frame: Frame, handlerOffset: IlOffset, type: NamedType): Fate {
    if (endsTestEarly(type)) return 'caught';
    return this.upStack(this.thrower, frame.depth, { types: [type], hasLeft: false }, { chosen: handlerOffset });
  }

  /** Where the runtime names no handler. */
  fromTop(type: NamedType): Fate {
    return this.upStack(this.thrower, 0, { types: [type], hasLeft: false });
  }

  /** `callee` is set while the exception lies in a task which that method is about to return. */
  private upStack(
    thread: Thread,
    depth: number,
    start: Flight,
    entry: { chosen?: IlOffset; callee?: string } = {},
  ): Fate {
    let flight = start;
    let { chosen, callee } = entry;
    for (const frame of liveFrames(thread, depth)) {
      if (frame.depth > depth + mostFrames) return 'open';
      const { module, definition } = frame;
      const machine = asyncMethodOf(module, definition);
      if (runsTask(frame)) return this.afterRunningTask(frame, flight);
      if (definition.owner.fullName === `${loopType}+Replica`) return this.inParallelLoop(thread, flight);

      let { offset } = frame;
      if (callee !== undefined) {
        // A library's code is optimized, and its offsets are rough. One that can await is taken to do so.
        const use = this.isUsers(module, definition)
          ? taskUse(frame, callee)
          : ({ kind: machine ? 'awaits' : 'returns', offset } as const);
        if (use.kind === 'keeps') return 'open';
        callee = use.kind === 'returns' ? definition.name : undefined;
        if (use.kind === 'returns') continue;
        if (use.kind === 'waits') flight = this.wrapped(flight, 'System.AggregateException');
        offset = use.offset;
      }

      const outcome = this.throughMethod(frame.method, offset, flight, chosen);
      if (typeof outcome === 'string') return outcome;
      flight = definition.name === '.cctor' ? this.wrapped(outcome, 'System.TypeInitializationException') : outcome;
      chosen = undefined;
      if (machine) return this.outOfAsyncFrame(thread, frame, machine, flight);
    }
    return 'leaves';
  }

  /** Gives what flies on, if no clause of the method settles the matter. */
  private throughMethod(method: Method, offset: IlOffset, start: Flight, chosen?: IlOffset): Fate | Flight {
    const { types } = this.overlay.target;
    let flight = start;
    // The runtime has tried the clauses before the one that it chose, and run their filters.
    const first = chosen === undefined ? undefined : handlerAt(method.module, method.definition, chosen);
    const clauses = first
      ? clausesAround(method, first.tryStart).filter(({ handlerStart }) => handlerStart >= first.handlerStart)
      : clausesAround(method, offset);
    let entered: ExceptionHandler | undefined;
    for (const clause of clauses) {
      if (clause.tryEnd === entered?.tryEnd) continue;
      const isChosen = clause.handlerStart === first?.handlerStart;
      const wanted = caughtType(method, clause);
      if (!isChosen && wanted && !flight.types.some((type) => isInstanceOf(types, type, wanted))) continue;
      const isCertain = isChosen || clause.kind === 'catch';
      if (this.isUsers(method.module, method.definition)) return isCertain ? 'caught' : 'open';
      if (tellsDebuggerItself(method)) return 'deferred';
      if (!isCertain) continue;
      if (expectsExceptions(method.definition)) return 'caught';
      const wrappers = wrappersOf(method, clause);
      if (!wrappers) return 'leaves';
      flight = { types: [...flight.types, ...wrappers], hasLeft: flight.hasLeft || !method.owner.isCore };
      entered = clause;
    }
    return flight;
  }

  private outOfAsyncFrame(thread: Thread, frame: Frame, machine: StateMachine, flight: Flight): Fate {
    if (endsProgram(frame.module, machine)) return 'leaves';
    const depth = starterDepth(thread, frame, machine);
    const starter = depth === undefined ? undefined : thread.frame(depth);
    if (starter?.kind === 'managed')
      return this.upStack(thread, starter.depth + 1, flight, { callee: starter.definition.name });
    const call = asyncCallOf(this.overlay.target, frame);
    return call ? this.afterCall(call, flight) : this.among([], {}, flight);
  }

  private afterCall(call: AsyncCall, flight: Flight): Fate {
    return this.among(attempt(() => waitersOf(call)) ?? [], { call, task: attempt(() => taskOf(call)) }, flight);
  }

  /** The frame's own `this` is optimized away, but the task is also the thread's current one. */
  private afterRunningTask(frame: Frame, flight: Flight): Fate {
    const current = this.overlay.target.types.core(taskType).findField('t_currentTask');
    const task = current && staticValue(this.overlay, current, frame);
    return this.among((task && attempt(() => waitersOfTask(task))) ?? [], { task }, flight);
  }

  /** A worker of `Parallel.For` does not tell whose loop it serves. Unless its own thread runs one, any may be it. */
  private inParallelLoop(worker: Thread, flight: Flight): Fate {
    const gathered = this.wrapped(flight, 'System.AggregateException');
    const fateIn = (thread: Thread): Fate | undefined => {
      const loop = findFrame(thread, ({ definition }) => definition.owner.fullName === loopType);
      return loop && this.upStack(thread, loop.depth + 1, gathered);
    };
    return fateIn(worker) ?? firstOf([...this.overlay.target.threads.values()].map(fateIn)) ?? 'leaves';
  }

  private among(waiters: Waiter[], failing: Failing, flight: Flight): Fate {
    const fates = waiters.map((waiter) => {
      if (waiter.kind === 'call') return this.inSuspendedCall(waiter.call, flight);
      return waiter.kind === 'thread' ? this.inBlockedThread(waiter.event, flight) : undefined;
    });
    const early = waiters.length === 0 ? attempt(() => this.inStarter(failing, flight)) : undefined;
    return firstOf(fates) ?? early ?? (flight.hasLeft ? 'leaves' : 'open');
  }

  /** Work on the thread pool often fails before the thread that started it has come to its await. */
  private inStarter({ task, call }: Failing, flight: Flight): Fate | undefined {
    const { target } = this.overlay;
    const objects = [...(task ? [task.objectAddress] : []), ...(call ? [addressOf(call)] : [])];
    const starter = starterOf(target, this.thrower, { objects, call });
    const thread = starter && target.threads.get(starter.frame.threadId);
    if (!thread || ++this.calls > mostCalls || !awaitThrows(starter.call)) return undefined;
    const mayAbsorb = callsAhead(starter.frame).some(({ name }) => name === 'WhenAny' || name === 'ContinueWith');
    return mayAbsorb ? undefined : this.upStack(thread, starter.frame.depth, flight);
  }

  private inSuspendedCall(call: AsyncCall, flight: Flight): Fate | undefined {
    const { module, args } = call.type;
    if (endsStoppedService(call, flight.types)) return 'caught';
    const offset = resumeOffsetOf(call);
    if (offset === undefined || ++this.calls > mostCalls) return 'open';
    if (!awaitThrows(call)) return undefined;
    const outcome = this.throughMethod(
      this.overlay.target.types.method(module, call.method.moveNext, args),
      offset,
      flight,
    );
    if (typeof outcome === 'string') return outcome;
    return endsProgram(module, call.method) ? 'leaves' : this.afterCall(call, outcome);
  }

  private inBlockedThread(event: Value, flight: Flight): Fate | undefined {
    const { target } = this.overlay;
    const thread = [...target.threads.values()].find((other) => isBlockedOn(target, other, event));
    if (!thread || ++this.calls > mostCalls) return undefined;
    let isAwaiter = false;
    for (const { module, definition, depth } of thread.frames()) {
      if (module !== target.modules.core)
        return this.upStack(thread, depth, isAwaiter ? flight : this.wrapped(flight, 'System.AggregateException'));
      isAwaiter ||= definition.owner.name.includes('Awaiter');
    }
    return undefined;
  }

  private wrapped(flight: Flight, wrapper: string): Flight {
    return { ...flight, types: [this.overlay.target.types.core(wrapper)] };
  }
}
