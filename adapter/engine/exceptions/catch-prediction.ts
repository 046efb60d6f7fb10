// The runtime finds the first handler of an exception, and that is often not where it ends: an async method's hidden
// catch puts it into a task, and libraries catch to throw again. So the search is carried on from there, without running
// anything: up the stack, into whoever awaits a task, and into a thread that is blocked on one.
import { attempt } from '../../errors/failure';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { IlOffset } from '../../metadata/tokens';
import { callsAhead, callsIn } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { isInstanceOf } from '../../target/types/assignability';
import { type Method, type NamedType, namedPart } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { threadBlockedOn } from '../async/blocked-thread';
import type { AsyncCall, AsyncMethod, ResultSink } from '../async/model';
import { asyncCallOf, asyncMethodOf, isAsyncVoid, runsAwaitedWork, sinkOfWork } from '../async/models';
import { starterOf } from '../async/starter';
import { sinkOf, waitersAfter } from '../async/waiters';
import { writtenMain } from '../breakpoints/entry-stop';
import { endsTestEarly, expectsExceptions } from '../modules/test-frameworks';
import { caughtType, clausesAround, handlerAt, liveFrames, wrappersOf } from './clauses';
import { endsStoppedService } from './hosted-services';
import { taskUse } from './task-use';
import type { MethodTest } from './throw-site';

export type Prediction =
  /** A catch of the user's takes it, a test framework does as the test has asked, or the host as it stops a service. */
  | 'caught'
  /** It depends on a `when` filter, or on a task that nobody awaits yet. */
  | 'open'
  /** A library takes it that has asked to tell the debugger itself. */
  | 'deferred'
  /** No catch of the user's is left for it. */
  | 'leaves';

/** Of several ways that an exception takes, the first in this order counts. */
const precedence: readonly Prediction[] = ['caught', 'open', 'deferred', 'leaves'];

const firstOf = (predictions: (Prediction | undefined)[]): Prediction | undefined =>
  precedence.find((prediction) => predictions.includes(prediction));

/** An exception on its way. */
interface Flight {
  /** What it may be by now: libraries wrap it. */
  readonly types: readonly NamedType[];
  /** Whether a library other than the core one has caught it. Then only a catch of the user's calls off the stop. */
  readonly hasLeft: boolean;
}

const mostCalls = 1000;
const mostFrames = 2000;
const loopType = 'System.Threading.Tasks.TaskReplicator';
const disablesStops = 'System.Diagnostics.DebuggerDisableUserUnhandledExceptionsAttribute';

/** Tasks that succeed whatever becomes of the one they wait for. */
const absorbsFailure = /WhenAny|CompleteOnInvokePromise|Continuation(Result)?Task/;

/** Whether the await at which the call is suspended throws when the task behind it fails. */
function awaitThrows({ awaited: { task, suppressesThrowing } }: AsyncCall): boolean {
  const kind = task && namedPart(task.actual.type)?.definition.name;
  return !suppressesThrowing && !absorbsFailure.test(kind ?? '');
}

/** ASP.NET Core's error pages have the attribute, but call the debugger only when the throwing frames are gone. */
function tellsDebuggerItself(method: Method): boolean {
  const { module, definition } = method;
  const { token } = asyncMethodOf(method)?.declared ?? definition;
  return (
    module.assemblyName !== 'Microsoft.AspNetCore.Diagnostics' && !!module.metadata.attribute(token, disablesStops)
  );
}

/** An assertion can take its exception from the task in a continuation, with no catch. Shouldly's do. */
function inspectsTasks({ module, definition }: Frame): boolean {
  if (!expectsExceptions(definition)) return false;
  return callsIn(module, definition, { start: 0, end: Infinity }).some(({ name }) => name === 'ContinueWith');
}

/** Nobody can catch what an `async void` method or an async `Main` throws. */
function endsProgram(method: AsyncMethod): boolean {
  const { module, declared } = method;
  const { entryPoint } = module.image;
  return isAsyncVoid(method) || (entryPoint !== undefined && writtenMain(module, entryPoint) === declared.token);
}

/** One search for what becomes of one exception. */
export class CatchPredictor {
  private calls = 0;

  constructor(
    private readonly overlay: Overlay,
    private readonly isUsers: MethodTest,
    private readonly thrower: Thread,
  ) {}

  /** From the handler that the runtime has chosen. */
  fromHandler(frame: Frame, handlerOffset: IlOffset, type: NamedType): Prediction {
    if (endsTestEarly(type)) return 'caught';
    return this.upStack(this.thrower, frame.depth, { types: [type], hasLeft: false }, { chosen: handlerOffset });
  }

  /** From an async call that no catch of its own has stopped it in. */
  fromFailedCall(frame: Frame, type: NamedType): Prediction {
    const method = asyncMethodOf(frame);
    if (endsTestEarly(type)) return 'caught';
    const flight = { types: [type], hasLeft: false };
    return method ? this.outOfAsyncFrame(this.thrower, frame, method, flight) : this.fromTop(type);
  }

  /** Where the runtime names no handler. */
  fromTop(type: NamedType): Prediction {
    return this.upStack(this.thrower, 0, { types: [type], hasLeft: false });
  }

  /** `callee` is set while the exception lies in a task which that method is about to return. */
  private upStack(
    thread: Thread,
    depth: number,
    start: Flight,
    entry: { chosen?: IlOffset; callee?: string } = {},
  ): Prediction {
    let flight = start;
    let { chosen, callee } = entry;
    for (const frame of liveFrames(thread, depth)) {
      if (frame.depth > depth + mostFrames) return 'open';
      const { module, definition } = frame;
      const asyncMethod = asyncMethodOf(frame);
      if (runsAwaitedWork(frame)) return this.afterWork(frame, flight);
      if (definition.owner.fullName === `${loopType}+Replica`) return this.inParallelLoop(thread, flight);

      let { offset } = frame;
      if (callee !== undefined) {
        if (!asyncMethod && inspectsTasks(frame)) return 'caught';
        // A library's code is optimized, and its offsets are rough. One that can await is taken to do so.
        const use = this.isUsers(module, definition)
          ? taskUse(frame, callee)
          : ({ kind: asyncMethod ? 'awaits' : 'returns', offset } as const);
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
      if (asyncMethod) return this.outOfAsyncFrame(thread, frame, asyncMethod, flight);
    }
    return 'leaves';
  }

  /** Gives what flies on, if no clause of the method settles the matter. */
  private throughMethod(method: Method, offset: IlOffset, start: Flight, chosen?: IlOffset): Prediction | Flight {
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

  private outOfAsyncFrame(thread: Thread, frame: Frame, method: AsyncMethod, flight: Flight): Prediction {
    if (endsProgram(method)) return 'leaves';
    const entry = method.entryOf(thread, frame);
    const [caller] = entry ? thread.callersOf(entry) : [];
    if (entry && caller) return this.upStack(thread, caller.depth, flight, { callee: entry.definition.name });
    return this.afterCall(asyncCallOf(this.overlay.target, frame), flight);
  }

  private afterCall(call: AsyncCall | undefined, flight: Flight): Prediction {
    return this.among(call && attempt(() => sinkOf(call)), flight, call);
  }

  private afterWork(runner: Frame, flight: Flight): Prediction {
    return this.among(
      attempt(() => sinkOfWork(this.overlay.target, runner)),
      flight,
    );
  }

  /** A worker of `Parallel.For` does not tell whose loop it serves. Unless its own thread runs one, any may be it. */
  private inParallelLoop(worker: Thread, flight: Flight): Prediction {
    const gathered = this.wrapped(flight, 'System.AggregateException');
    const fateIn = (thread: Thread): Prediction | undefined => {
      const loop = thread.findFrame(({ definition }) => definition.owner.fullName === loopType);
      return loop && this.upStack(thread, loop.depth + 1, gathered);
    };
    return fateIn(worker) ?? firstOf([...this.overlay.target.threads.values()].map(fateIn)) ?? 'leaves';
  }

  /** `call` is the one that fails, if that is known. */
  private among(sink: ResultSink | undefined, flight: Flight, call?: AsyncCall): Prediction {
    const waiters = attempt(() => waitersAfter(this.overlay.target, sink)) ?? [];
    const predictions = waiters.map((waiter) => {
      if (waiter.kind === 'call') return this.inSuspendedCall(waiter.call, flight);
      return waiter.kind === 'thread' ? this.inBlockedThread(waiter.event, flight) : undefined;
    });
    const early = waiters.length === 0 ? attempt(() => this.inStarter(sink, flight, call)) : undefined;
    return firstOf(predictions) ?? early ?? (flight.hasLeft ? 'leaves' : 'open');
  }

  /** Work on the thread pool often fails before the thread that started it has come to its await. */
  private inStarter(sink: ResultSink | undefined, flight: Flight, call?: AsyncCall): Prediction | undefined {
    const { target } = this.overlay;
    // Behind a task that wraps this one, the await may not throw.
    const objects = [...(sink?.kind === 'task' ? [sink.task.objectAddress] : []), ...(call ? [call.address] : [])];
    const starter = starterOf(target, this.thrower, { objects, call });
    if (!starter) return undefined;
    if (!starter.frame) return this.inSuspendedCall(starter.call, flight);
    const thread = target.threads.get(starter.frame.threadId);
    if (!thread || ++this.calls > mostCalls || !awaitThrows(starter.call)) return undefined;
    const mayAbsorb = callsAhead(starter.frame).some(({ name }) => name === 'WhenAny' || name === 'ContinueWith');
    return mayAbsorb ? undefined : this.upStack(thread, starter.frame.depth, flight);
  }

  private inSuspendedCall(call: AsyncCall, flight: Flight): Prediction | undefined {
    const offset = call.awaitOffset;
    if (offset === undefined || ++this.calls > mostCalls) return 'open';
    if (endsStoppedService(call, flight.types)) return 'caught';
    if (!awaitThrows(call)) return undefined;
    const outcome = this.throughMethod(call.body, offset, flight);
    if (typeof outcome === 'string') return outcome;
    return endsProgram(call.method) ? 'leaves' : this.afterCall(call, outcome);
  }

  private inBlockedThread(event: Value, flight: Flight): Prediction | undefined {
    const { target } = this.overlay;
    const thread = threadBlockedOn(target, event);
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
