// The runtime reports a throw in stages: it is thrown, it reaches user code, and then a handler is found
// or none is. Nothing has been unwound until after the last, so a stop at any stage is a stop at the throw. Each report
// costs milliseconds, so the runtime is asked for no more of them than the filters need.
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { Exception } from '../../values/exception';
import { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import { asyncMethodOf, calleeOfStub } from '../async/models';
import type { EventHandler } from '../control/event-handler';
import type { Stop } from '../control/stop';
import type { ThreadEvents, ExceptionNotice } from '../control/thread-events';
import type { StopReason } from '../messages/events';
import { Assertions } from './assertions';
import { type Prediction, CatchPredictor } from './catch-prediction';
import { passesMethod } from './clauses';
import { ExceptionSet } from './exception-set';
import { exceptionCodeOf, type FatalError, fatalErrorOf, watchForStuckOverflow } from './fatal';
import { Filters } from './filters';
import { awaitLibraryCall, exceptionPassed } from './library-call';
import type { ExceptionParts } from './parts';
import { interruptsSearch, isThrownByUser, logLine, mayCatch } from './throw-site';
import {
  type BreakMode,
  descriptions,
  type ExceptionInfo,
  exceptionVariable,
  infoOn,
  type Verdict,
  verdictOnException,
  verdictOnFailure,
} from './verdict';

/** How many other exceptions are looked at while waiting to see if one leaves user code, before that one is given up. */
const patience = 20;
const deepestWrapper = 4;
const wrappers = /^System\.(Aggregate|TypeInitialization|Reflection\.TargetInvocation)Exception$/;

/** Decides which exceptions stop the program. */
export class Exceptions implements EventHandler {
  private filters = new Filters();
  /** Those that the user has been stopped for since their code last threw them. */
  private readonly shown: ExceptionSet;
  /** Those that may yet leave the user's code. A library can get one from a task without its passing that code again. */
  private readonly open: ExceptionSet;
  private readonly assertions = new Assertions();
  /** For the threads that have come to a stop during a call. */
  private readonly postponed = new WeakMap<ThreadEvents, Verdict>();
  private missesOfOpen = 0;
  private hasStarted = false;
  private allReports: Disposable | undefined;
  private libraryCall: Disposable | undefined;
  private verdict: Verdict | undefined;
  private stop: { threadId: number; verdict: Verdict | undefined } | undefined;

  constructor(private readonly parts: ExceptionParts) {
    this.shown = new ExceptionSet(parts.target);
    this.open = new ExceptionSet(parts.target);
  }

  setFilters(filters: Filters): void {
    this.filters = filters;
    if (this.hasStarted && this.parts.control.kind !== 'ended')
      this.parts.control.whileSynchronized(() => this.askRuntime());
  }

  info(thread: Thread): ExceptionInfo {
    return infoOn(this.parts, thread, this.verdictOn(thread), this.exceptionOf(new Overlay(this.parts.target), thread));
  }

  moduleLoaded(): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    this.askRuntime();
    this.parts.exceptionReports.start();
    watchForStuckOverflow(this.parts);
  }

  logged(threadId: number, text: string): void {
    this.assertions.logged(threadId, text);
  }

  stopReasonFor(events: ThreadEvents): StopReason | undefined {
    const verdict = this.postponed.get(events) ?? this.verdictFor(events);
    return verdict && (this.verdict = verdict).reason;
  }

  passes(events: ThreadEvents): boolean {
    const verdict = this.postponed.get(events) ?? this.verdictFor(events);
    if (verdict) this.postponed.set(events, verdict);
    return !verdict;
  }

  stopped({ threadId, reason }: Stop): void {
    this.stop = { threadId, verdict: reason === this.verdict?.reason ? this.verdict : undefined };
  }

  pseudoVariables(frame: Frame, overlay: Overlay): Variable[] {
    return exceptionVariable(frame, overlay, (...args) => this.exceptionOf(...args));
  }

  detaching(): void {
    this.shown[Symbol.dispose]();
    this.open[Symbol.dispose]();
    // A handler of `AppDomain.UnhandledException` may have called `Environment.Exit`.
    this.parts.emit({ kind: 'crashing', exceptionCode: undefined });
  }

  private get reportsAll(): boolean {
    return this.allReports !== undefined;
  }

  private get stopsAtThrows(): boolean {
    return this.parts.settings.firstChanceExceptions || this.filters.has('all');
  }

  private readonly isUsers = (module: Module, method: MethodDef): boolean =>
    this.parts.userCode.isDebuggable(module) && this.parts.userCode.isShown(module, method);

  /** Optimized code cannot have Just My Code status, but a throw in it can be recognised. */
  private readonly hasSource = (module: Module, method: MethodDef): boolean =>
    this.parts.userCode.isShown(module, method);

  private verdictOn(thread: Thread): Verdict | undefined {
    return this.stop?.threadId === thread.id ? this.stop.verdict : undefined;
  }

  private exceptionOf(overlay: Overlay, thread: Thread): Exception | undefined {
    return this.verdictOn(thread)?.find?.(overlay) ?? Exception.current(overlay, thread);
  }

  /** The program must be synchronized. */
  private askRuntime(): void {
    const { exceptionReports, settings, userCode } = this.parts;
    const watchesUserCode = this.filters.has('user-unhandled');
    const reportsAll = this.stopsAtThrows || !!settings.logging?.exceptions || (watchesUserCode && !this.open.isEmpty);
    userCode.setNeeded('exceptions', watchesUserCode);
    if (reportsAll === this.reportsAll) return;
    this.allReports?.[Symbol.dispose]();
    this.allReports = reportsAll ? exceptionReports.demandAll() : undefined;
  }

  private verdictFor({ thread, exceptions, calledBreak }: ThreadEvents): Verdict | undefined {
    const failure = calledBreak ? this.assertions.takeFailure(thread) : undefined;
    if (failure !== undefined) return verdictOnFailure('Assertion failed', failure, 'always');
    for (const notice of exceptions) {
      const verdict = this.verdictOnNotice(thread, notice);
      if (verdict) return verdict;
    }
    return undefined;
  }

  private verdictOnNotice(thread: Thread, { stage, site }: ExceptionNotice): Verdict | undefined {
    const overlay = new Overlay(this.parts.target);
    if (stage === 'unhandled') return this.onUnhandled(overlay, thread);
    if (stage === 'thrown') return this.onThrow(overlay, thread);
    // A step sets Just My Code status too, so reports can come that no filter wants.
    if (!this.stopsAtThrows && !this.filters.has('user-unhandled')) return undefined;
    return stage === 'reachedUserCode'
      ? this.onReachingUserCode(overlay, thread)
      : this.onHandler(overlay, thread, site);
  }

  /** A stop for `all` waits for the last stage, which tells more, unless that would come late or not at all. */
  private onThrow(overlay: Overlay, thread: Thread): Verdict | undefined {
    const exception = Exception.current(overlay, thread);
    if (!exception) return undefined;
    if (isThrownByUser(thread, this.hasSource)) this.shown.delete(exception);
    if (this.parts.settings.logging?.exceptions)
      this.parts.emit({ kind: 'output', source: 'notice', text: logLine(thread, exception) });
    const obstacle = this.isWantedAtThrow(exception) ? thread.findFrame(interruptsSearch) : undefined;
    return obstacle && this.concernsUser(thread, obstacle.depth) ? this.show(exception, 'always') : undefined;
  }

  /** No handler is reported for an exception that ends a static constructor. */
  private onReachingUserCode(overlay: Overlay, thread: Thread): Verdict | undefined {
    const isAnew = !this.reportsAll && !this.shown.isEmpty && isThrownByUser(thread, this.hasSource);
    const endsInitializer = thread.findFrame(mayCatch)?.definition.name === '.cctor';
    const exception = isAnew || endsInitializer ? Exception.current(overlay, thread) : undefined;
    if (exception && isAnew) this.shown.delete(exception);
    if (!exception || !endsInitializer) return undefined;
    return this.onPrediction(exception, () =>
      new CatchPredictor(overlay, this.isUsers, thread).fromTop(exception.type),
    );
  }

  private onHandler(overlay: Overlay, thread: Thread, site: ExceptionNotice['site']): Verdict | undefined {
    // Only .NET 11 reports this one. Whether to stop was decided at an earlier stage.
    if (site?.definition.name === 'CallClassConstructor' && site.module === this.parts.target.modules.core)
      return undefined;
    const isCaught = site && this.isUsers(site.module, site.definition) && !asyncMethodOf(site);
    const exception = isCaught && !this.reportsAll ? undefined : Exception.current(overlay, thread);
    if (!exception) return undefined;
    const handler =
      site &&
      thread.findFrame((frame) => frame.definition === site.definition && frame.stackAddress === site.stackAddress);
    const failed = site ? undefined : calleeOfStub(this.parts.target, thread);
    const depth = (handler ?? failed)?.depth ?? Infinity;
    const isFirstChance = this.isWantedAtThrow(exception) && this.concernsUser(thread, depth);
    const isFollowed = this.open.has(exception) || passesMethod(thread, depth, this.isUsers);
    if (!this.open.has(exception) && ++this.missesOfOpen > patience) this.open[Symbol.dispose]();

    const search = new CatchPredictor(overlay, this.isUsers, thread);
    const prediction = (): Prediction => {
      if (handler) return search.fromHandler(handler, site.offset, exception.type);
      return failed ? search.fromFailedCall(failed, exception.type) : search.fromTop(exception.type);
    };
    const verdict =
      (isFollowed ? this.onPrediction(exception, prediction) : undefined) ??
      (isFirstChance ? this.show(exception, 'always') : undefined);
    // If it is ever thrown again, that is a new stop.
    if (isCaught) this.shown.delete(exception);
    this.askRuntime();
    return verdict;
  }

  private onPrediction(exception: Exception, find: () => Prediction): Verdict | undefined {
    if (!this.filters.admits('user-unhandled', exception.type) || this.wasShown(exception)) return undefined;
    const prediction = find();
    if (prediction === 'open') {
      this.open.add(exception);
      this.missesOfOpen = 0;
    } else this.open.delete(exception);
    if (prediction === 'deferred')
      this.libraryCall ??= awaitLibraryCall(this.parts, (thread) => this.onLibraryCall(thread));
    return prediction === 'leaves' ? this.show(exception, 'userUnhandled') : undefined;
  }

  private onLibraryCall(thread: Thread): StopReason | undefined {
    const find = (overlay: Overlay): Exception | undefined => exceptionPassed(overlay, thread);
    const exception = find(new Overlay(this.parts.target));
    const verdict = exception && this.onPrediction(exception, () => 'leaves');
    return verdict && (this.verdict = { ...verdict, find }).reason;
  }

  private onUnhandled(overlay: Overlay, thread: Thread): Verdict | undefined {
    const exception = Exception.current(overlay, thread);
    if (!exception) return { mode: 'unhandled', reason: { kind: 'exception', description: descriptions.unhandled } };
    const fatal = fatalErrorOf(thread, exception);
    this.parts.emit({ kind: 'crashing', exceptionCode: exceptionCodeOf(exception, fatal) });
    const isNewStop = fatal ?? (this.isWantedAtThrow(exception) || !this.wasShown(exception));
    return isNewStop ? this.show(exception, 'unhandled', fatal) : undefined;
  }

  private isWantedAtThrow(exception: Exception): boolean {
    const isAdmitted = this.parts.settings.firstChanceExceptions || this.filters.admits('all', exception.type);
    return isAdmitted && !this.shown.has(exception);
  }

  /** Under Just My Code, an exception that a library throws and catches by itself is none of the user's concern. */
  private concernsUser(thread: Thread, handlerDepth: number): boolean {
    return !this.parts.settings.justMyCode || thread.hasMethodWithin(handlerDepth, this.hasSource);
  }

  /** The wrapper in which the framework passes exceptions on is no reason to stop if they were shown. */
  private wasShown(exception: Exception, depth = 0): boolean {
    if (this.shown.isEmpty) return false;
    if (this.shown.has(exception)) return true;
    const causes = depth < deepestWrapper && wrappers.test(exception.type.fullName) ? exception.causes : [];
    return causes.length > 0 && causes.every((cause) => this.wasShown(cause, depth + 1));
  }

  private show(exception: Exception, mode: BreakMode, fatal?: FatalError): Verdict {
    attempt(() => this.shown.add(exception));
    return verdictOnException(this.parts.target, exception, mode, fatal);
  }
}
