// An async method is compiled in one of two ways: into a state machine by the language's compiler, or, from .NET 11 on,
// left to the runtime ("runtime-async"). One chain of awaits can mix both. Stacks, steps and exceptions know only what
// is declared here.
import type { IlRange } from '../../cordebug/stepper';
import type { MethodDef } from '../../metadata/definitions';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { IlOffset } from '../../metadata/tokens';
import type { CallSite } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Method, NamedType } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import type { BoundBreakpoints } from '../control/bound-breakpoints';
import type { ExceptionReports } from '../control/exception-reports';
import type { StopReason } from '../messages/events';
import type { UserCode } from '../modules/user-code';

export interface AsyncModel {
  /** If `body` has the statements of an async method of this kind. */
  methodOf(module: Module, body: MethodDef): AsyncMethod | undefined;
  /** What goes on when a task calls this object back, if it is one of this model's. */
  resumedBy(target: Target, object: Value): ResultSink | undefined;
  /** For a type whose objects hold suspended calls: how to get them from one. */
  holderOf(target: Target, type: NamedType): ((object: Value) => AsyncCall[]) | undefined;
  /** Suspended calls that only the thread's stack knows of. */
  suspendedOn(target: Target, thread: Thread): AsyncCall[];
  /** A call that has just suspended on the thread to await one of these tasks, which does not list it yet. */
  aboutToAwait(target: Target, thread: Thread, tasks: readonly Address[]): AsyncCall | undefined;
  /** The outermost frame that an exception leaves before a stub, which no stack shows, puts it into a task. */
  calleeOfStub(target: Target, thread: Thread): Frame | undefined;
  /** Whether the method is the runtime's loop that resumes one call after another. */
  isDispatcher(module: Module, method: MethodDef): boolean;
  /** For a frame of that loop: what it goes on with. */
  dispatchOf(target: Target, frame: Frame): Dispatch | undefined;
}

export interface AsyncMethod {
  readonly module: Module;
  /** The method that has its statements. */
  readonly body: MethodDef;
  /** The method that the user declared. */
  readonly declared: MethodDef;
  readonly isIterator: boolean;
  /** The clauses of the body, less any that the compiler put around the whole of it. */
  readonly handlers: readonly ExceptionHandler[];
  /** An offset in each await. A state machine needs symbols for that. */
  readonly awaits: readonly IlOffset[];
  /** Nothing where optimized code hides which call the frame runs. */
  callIn(target: Target, frame: Frame): AsyncCall | undefined;
  /** For after the debugger may have changed the frame's variables: sees that they last over the next await. */
  keepChanges?(target: Target, frame: Frame, store: (variable: Value, value: Value) => void): void;
  /** Whether the call has its result, and is on the stack only to resume those who await it. */
  isFinishedIn(frame: Frame): boolean;
  /** For a frame that throws: whether it only throws again what it has awaited. */
  rethrowsIn(frame: Frame): boolean;
  /**
   * For a frame that has been resumed, or that a call of `callee` has just returned to: the code that it has yet to run
   * before its variables and the result of the await can be read. Nothing if they can be now.
   */
  restOfAwait(frame: Frame, callee?: MethodDef): IlRange | undefined;
  /** For a call in the body that is part of an await. */
  resultOf(call: CallSite): AwaitResult | undefined;
  /** Whether a frame below the body's belongs to the same call. */
  includes(below: Frame): boolean;
  /** Until a call first suspends, its caller is on the stack. This is the frame that returns to that caller. */
  entryOf(thread: Thread, frame: Frame): Frame | undefined;
  /** When the call in `frame` ends, those who await it run inside the frame that this gives. */
  resumerOf(thread: Thread, frame: Frame): Frame;
  /** The call is running, unless `whileSuspended` is called next. */
  watch(parts: WatchParts, call: AsyncCall | undefined, report: AsyncReport): AsyncWatch;
}

export type AwaitResult =
  /** It gives nothing to show: no task is made for a runtime-async call that is awaited at once. */
  | { kind: 'none' }
  /** It returns the result of the await. */
  | { kind: 'returned' }
  /** That result is in a local from this offset on. */
  | { kind: 'stored'; local: number; offset: IlOffset };

/** One call of an async method, running or suspended. It is valid until the program runs. */
export interface AsyncCall {
  readonly method: AsyncMethod;
  /** The method's body, with its generic arguments. */
  readonly body: Method;
  /** Tells calls apart. */
  readonly address: Address;
  /** Whether it has ever been suspended. */
  readonly hasWaited: boolean;
  /** Nothing while its caller is on the stack. */
  readonly sink: ResultSink | undefined;
  /** An offset in the await at which it is suspended. Nothing if it runs, has finished or is at a `yield`. */
  readonly awaitOffset: IlOffset | undefined;
  /** What it awaits, as far as that is known. */
  readonly awaited: { task?: Value; suppressesThrowing: boolean };
  /** The name of its task type's builder, unless that is the framework's. */
  readonly customBuilder: string | undefined;
  /** An object of such a type that one of its variables refers to. That needs no symbols. */
  findObject(fits: (type: NamedType) => boolean): Value | undefined;
  /** For a suspended call. The result stays true when the collector has moved it. */
  keep(offset: IlOffset): KeptCall;
}

export interface KeptCall extends Disposable {
  variables(overlay: Overlay): Variable[];
}

/** What gets the result of a call. */
export type ResultSink =
  /** Its suspended caller, with no task in between. */
  | { kind: 'call'; call: AsyncCall }
  /** A task, or the pooled box that stands in for one. */
  | { kind: 'task'; task: Value }
  /** The `ManualResetValueTaskSourceCore` of an async iterator. */
  | { kind: 'source'; source: Value; iterator: AsyncCall };

export interface Dispatch {
  /** After the call that it is running. */
  readonly sink: ResultSink | undefined;
  /** If that call throws: the suspended calls that end without running again, and what gets the exception. */
  failure(): { skipped: AsyncCall[]; sink: ResultSink | undefined };
}

export interface WatchParts {
  readonly target: Target;
  readonly userCode: UserCode;
  readonly boundBreakpoints: BoundBreakpoints;
  readonly exceptionReports: ExceptionReports;
}

/** What an async call can do that a stepper, which follows one thread, cannot follow. */
export type AsyncEvent = 'yields' | 'resumes' | 'returns' | 'throws';
export type AsyncReport = (event: AsyncEvent, thread: Thread, frame: Frame) => StopReason | undefined;

/** Reports what one call of an async method does, while any number of others run the same code. */
export interface AsyncWatch extends Disposable {
  readonly method: AsyncMethod;
  /** Nothing where that cannot be known. */
  isRunBy(frame: Frame): boolean | undefined;
  isAmong(suspended: readonly AsyncCall[]): boolean;
  /** The call's frame, if an exception is about to leave it with no `throws` to report that. */
  unwoundBy(thread: Thread, catcher: Address): Frame | undefined;
  /** What happens at this very place. A breakpoint does not report a thread that is already on it. */
  eventAt(frame: Frame): AsyncEvent | undefined;
  whileRunningIn(frame: Frame): void;
  /** To be called after an edit: a suspended call will resume in its method's latest body. */
  renew?(): void;
  /** `yielding` is the frame that has just reported that. The result is to be called once that frame has returned. */
  whileSuspended(yielding?: Frame): (() => void) | undefined;
}
