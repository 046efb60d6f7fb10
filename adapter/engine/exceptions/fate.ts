// The runtime finds the first handler of an exception, and that is often not where it ends: an async method's hidden
// catch puts it into a task, and libraries catch to throw again. So the search is carried on from there, without running
// anything: up the stack, into whoever awaits a task, and into a thread that is blocked on one.
import { attempt } from '../../errors/failure';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { StateMachine } from '../../target/generated-names';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { isInstanceOf } from '../../target/types/assignability';
import { type Method, type NamedType, namedPart } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { resumeOffsetOf } from '../stacks/suspension';
import { type AsyncCall, type Waiter, waitersOf } from '../stacks/waiters';
import { asyncCallOf } from '../stepping/call-identity';
import { isBlockedOn } from '../stepping/successor';
import { asyncMethodOf, caughtType, clausesAround, handlerAt, liveFrames, wrappersOf } from './clauses';
import { taskUse } from './task-use';
import type { MethodTest } from './throw-site';

export type Fate =
  /** A catch of the user's takes it. */
  | 'caught'
  /** It depends on a `when` filter, or on a task that nobody awaits yet. */
  | 'open'
  /** A library takes it that has asked to tell the debugger itself. */
  | 'deferred'
  /** No catch of the user's is left for it. */
  | 'leaves';

/** Of several ways that an exception takes, the first in this order counts. */
const precedence: readonly Fate[] = ['caught', 'open', 'deferred', 'leaves'];

/** An exception on its way. */
interface Flight {
  /** What it may be by now: libraries wrap it. */
  readonly types: readonly NamedType[];
  /** Whether a library's catch has had it. From then on it takes a catch of the user's to call off the stop. */
  readonly hasLeft: boolean;
}

const mostCalls = 1000;
const mostFrames = 2000;
const taskType = 'System.Threading.Tasks.Task';
const disablesStops = 'System.Diagnostics.DebuggerDisableUserUnhandledExceptionsAttribute';

/** Tasks that succeed whatever becomes of the one they wait for. */
const absorbsFailure = /WhenAny|CompleteOnInvokePromise|Continuation(Result)?Task/;
const suppressThrowing = 2;

/** Whether the await at which the call is suspended throws when the task behind it fails. */
function awaitThrows({ machine, type }: AsyncCall): boolean {
  return !type.fields.some((field) => {
    const awaiter = field.name.startsWith('<>u__') ? machine.fieldOf(field) : undefined;
    const task = awaiter?.findField('m_task')?.actual;
    const options = awaiter?.findField('m_options')?.number() ?? 0;
    if (!task || task.isNull) return false;
    return (options & suppressThrowing) !== 0 || absorbsFailure.test(namedPart(task.type)?.definition.name ?? '');
  });
}

/** ASP.NET Core's error pages have the attribute, but call the debugger only when the throwing frames are gone. */
function tellsDebuggerItself({ module, definition }: Method): boolean {
  const { token } = asyncMethodOf(module, definition)?.kickoff ?? definition;
  return (
    module.assemblyName !== 'Microsoft.AspNetCore.Diagnostics' && !!module.metadata.attribute(token, disablesStops)
  );
}

/** Nobody can catch what an `async void` method or an async `Main` throws. */
function endsProgram(module: Module, { kickoff, moveNext }: StateMachine): boolean {
  const { returnType } = kickoff.signature;
  const entryPoint = module.pdb?.entryPoint;
  const isVoid = returnType.kind === 'primitive' && returnType.name === 'void';
  return isVoid || entryPoint === kickoff.token || entryPoint === moveNext.token;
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
  ) {}

  /** From the handler that the runtime has chosen. */
  fromHandler(thread: Thread, frame: Frame, handlerOffset: IlOffset, type: NamedType): Fate {
    return this.upStack(thread, frame.depth, { types: [type], hasLeft: false }, { chosen: handlerOffset });
  }

  /** From a frame that it is about to enter. */
  fromFrame(thread: Thread, depth: number, type: NamedType): Fate {
    return this.upStack(thread, depth, { types: [type], hasLeft: false });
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
      if (runsTask(frame)) return this.among([], flight);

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
      const wrappers = wrappersOf(method, clause);
      if (!wrappers) return 'leaves';
      flight = { types: [...flight.types, ...wrappers], hasLeft: true };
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
    return this.among(call && attempt(() => waitersOf(call)), flight);
  }

  private among(waiters: Waiter[] = [], flight: Flight): Fate {
    const fates = waiters.map((waiter) => {
      if (waiter.kind === 'call') return this.inSuspendedCall(waiter.call, flight);
      return waiter.kind === 'thread' ? this.inBlockedThread(waiter.event, flight) : undefined;
    });
    return precedence.find((fate) => fates.includes(fate)) ?? (flight.hasLeft ? 'leaves' : 'open');
  }

  private inSuspendedCall(call: AsyncCall, flight: Flight): Fate | undefined {
    const { module, args } = call.type;
    const offset = resumeOffsetOf(call);
    if (offset === undefined || ++this.calls > mostCalls) return 'open';
    if (!awaitThrows(call)) return undefined;
    const outcome = this.throughMethod(
      this.overlay.target.types.method(module, call.method.moveNext, args),
      offset,
      flight,
    );
    if (typeof outcome === 'string') return outcome;
    return endsProgram(module, call.method)
      ? 'leaves'
      : this.among(
          attempt(() => waitersOf(call)),
          outcome,
        );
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
