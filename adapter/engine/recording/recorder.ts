// Records the calls in the user's code with breakpoints that never stop.
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import { hotReloadNotes } from '../../errors/hot-reload';
import { recordingNotes } from '../../errors/recording';
import type { IlOffset } from '../../metadata/tokens';
import { platform } from '../../platform';
import type { Registers } from '../../platform/processor';
import type { Frame } from '../../target/frame';
import { handlersOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import { sequencePoints } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { Exception } from '../../values/exception';
import { Overlay } from '../../values/overlay';
import type { EventHandler } from '../control/event-handler';
import type { ExceptionNotice, ThreadEvents } from '../control/thread-events';
import type { Recording, RecordingOptions } from '../messages/recording';
import { addressOfCatch } from '../stepping/unwinding';
import { Call, type Owner } from './call';
import { type Activation, CallStacks } from './call-stacks';
import { CallValues, exceptionText, noteThrow } from './call-values';
import { MachineCalls, State, stateOf } from './machines';
import type { RecordingParts } from './parts';
import { reportOf, type Verdicts } from './report';
import { locateResult } from './results';
import { Selection } from './selection';
import { SuspendedCalls } from './suspended-calls';
import { type CallListener, WatchedMethod } from './watched-method';

const limits = { ofMethod: 500, inAll: 20_000, caught: 5 };

/** The compiler has catch blocks of its own, as around the body of an async method. */
function isWrittenCatch({ module, definition, offset }: NonNullable<ExceptionNotice['site']>): boolean {
  const handler = handlersOf(module, definition).find(
    ({ handlerStart, handlerEnd }) => handlerStart <= offset && offset < handlerEnd,
  );
  const isInside = (at: number): boolean =>
    handler !== undefined && handler.handlerStart <= at && at < handler.handlerEnd;
  return sequencePoints(module, definition).some((point) => !point.hidden && isInside(point.offset));
}

export class Recorder implements EventHandler, CallListener {
  private readonly roots: Call[] = [];
  private readonly methods = new Map<Module, WatchedMethod[]>();
  private readonly called = new Set<WatchedMethod>();
  private readonly stacks = new CallStacks();
  private readonly machines: MachineCalls;
  private readonly suspended: SuspendedCalls;
  private readonly selection: Selection;
  private readonly maxCalls: number;
  private readonly tests = new Set<Call>();
  /** Until the next test starts. */
  private readonly resting = new Set<WatchedMethod>();
  private readonly overused = new Set<string>();
  private exceptionReports: Disposable | undefined;
  private callCount = 0;
  private hasEnded = false;
  private isCutByEdit = false;

  constructor(
    private readonly parts: RecordingParts,
    { include = [], maxCalls = limits.ofMethod }: RecordingOptions,
  ) {
    this.machines = new MachineCalls(parts.target);
    this.suspended = new SuspendedCalls(parts);
    this.selection = new Selection(parts, include);
    this.maxCalls = maxCalls;
  }

  report(verdicts: Verdicts): Recording {
    const { unmatched } = this.selection;
    const leftOut = [
      this.exceptionReports === undefined && recordingNotes.noCode,
      unmatched.length > 0 && recordingNotes.unmatched(unmatched),
      this.overused.size > 0 && recordingNotes.unwatched([...this.overused], this.maxCalls),
      this.callCount >= limits.inAll && recordingNotes.full(limits.inAll),
      this.isCutByEdit && hotReloadNotes.recordingCut,
    ].filter((note) => note !== false);
    return { ...reportOf(this.roots, [...this.called], verdicts), callCount: this.callCount, leftOut };
  }

  moduleLoaded(module: Module): void {
    if (this.hasEnded || this.methods.has(module) || !this.parts.userCode.isDebuggable(module)) return;
    this.exceptionReports ??= this.parts.exceptionReports.demandAll();
    const methods = this.selection.methodsIn(module).map((chosen) => new WatchedMethod(this.parts, chosen, this));
    this.methods.set(module, methods);
    for (const method of methods) method.watch();
  }

  symbolsChanged(module: Module): void {
    this.moduleLoaded(module);
  }

  moduleEdited(): void {
    this.isCutByEdit ||= !this.hasEnded;
    this.detaching();
  }

  moduleUnloading(module: Module): void {
    for (const method of this.methods.get(module) ?? []) this.resting.delete(method);
    disposeAll(this.methods.get(module) ?? []);
    this.methods.delete(module);
  }

  threadExited(threadId: number): void {
    this.stacks.threadExited(threadId);
  }

  detaching(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    disposeAll([...this.methods.values()].flat());
    this.machines.forget(() => true);
    this.suspended.forget(() => true);
    this.exceptionReports?.[Symbol.dispose]();
  }

  stopReasonFor({ thread, exceptions }: ThreadEvents): undefined {
    const notice = exceptions.find(({ stage }) => stage === 'handlerFound' || stage === 'unhandled');
    if (notice && !this.hasEnded) this.noteException(thread, notice);
    return undefined;
  }

  ownerOf(thread: Thread): Owner {
    const innermost = this.stacks.of(thread).findLast(({ call }) => call.owner?.state !== 'ended');
    return innermost ? innermost.call.owner : this.testFor();
  }

  entered(method: WatchedMethod, thread: Thread): void {
    const { target } = this.parts;
    const { framePointer, instruction } = target.process.registersOf(thread.id);
    const last = this.stacks.of(thread).at(-1);
    // A loop can lead back to a method's first instruction.
    if (last?.framePointer === framePointer && last.call.method === method && !last.isUnwinding) return;
    const caller = this.stacks.callerAt(thread, framePointer);
    const frame = target.hitFrames.of(thread);
    if (!frame) return;
    const activation = attempt(() =>
      method.chosen.machine ? this.runMachine(method, frame, caller) : this.begin(method, frame, caller),
    );
    if (!activation) return;
    method.watchExits(thread, instruction);
    this.stacks.of(thread).push({ ...activation, framePointer });
  }

  leaving(method: WatchedMethod, thread: Thread): void {
    const registers = this.parts.target.process.registersOf(thread.id);
    const activation = this.stacks.pop(thread, method, registers.framePointer);
    // Where the runtime names no handler, the exception was taken to leave every call.
    if (activation?.isUnwinding && !method.chosen.machine) activation.call.threw = undefined;
    attempt(() => activation?.onLeave(registers, thread));
  }

  completing(method: WatchedMethod, thread: Thread, offset: IlOffset, threw: boolean): void {
    const { target } = this.parts;
    const { framePointer } = target.process.registersOf(thread.id);
    const call = this.stacks.of(thread).findLast((each) => each.framePointer === framePointer)?.call;
    const frame = call?.method === method ? target.hitFrames.of(thread) : undefined;
    const isAtEnd = threw || method.chosen.machine?.kind === 'async';
    if (!call || !frame || !isAtEnd) return;
    attempt(() => new CallValues(target, frame).noteCompletion(call, offset, threw));
    this.machines.delete(call);
  }

  /** Work that starts on another thread has no caller there. It is the only running test's, or that of the one it is written in. */
  private testFor(writtenIn?: string): Call | undefined {
    for (const test of this.tests) if (test.state !== 'running') this.tests.delete(test);
    const running = [...this.tests];
    const fitting =
      running.length === 1 ? running : running.filter(({ method }) => method.chosen.testName === writtenIn);
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** Nothing if the method has been called too often. */
  private newCall(method: WatchedMethod, caller: Call | undefined): Call | undefined {
    const { testName, isInTestClass, writtenIn, body } = method.chosen;
    const isTest = testName !== undefined && caller?.owner?.state !== 'running';
    // A test class is made and set up before its test starts, perhaps while another test runs.
    const isSetUp = isInTestClass && writtenIn === undefined;
    const parent = isTest ? undefined : (caller ?? (isSetUp ? undefined : this.testFor(writtenIn)));
    const call = new Call(method, isTest ? 'itself' : body.name === '.cctor' ? undefined : parent?.owner);
    if (isTest) {
      this.tests.add(call);
      for (const resting of this.resting) resting.watch();
      this.resting.clear();
    }
    this.called.add(method);
    method.expect(call.owner, true);
    if (!isTest && !this.admits(method, call.owner)) return undefined;
    this.callCount++;
    (parent?.calls ?? this.roots).push(call);
    return call;
  }

  /** Counts an entry, and stops watching the method if that is one too many. */
  private admits(method: WatchedMethod, owner: Owner): boolean {
    const count = (method.counts.get(owner) ?? 0) + 1;
    method.counts.set(owner, count);
    if ((count <= this.maxCalls && this.callCount < limits.inAll) || method.chosen.testName) return true;
    if (count > this.maxCalls) this.overused.add(method.chosen.name);
    for (const test of this.tests) if (test.state === 'running') method.expect(test, false);
    method.unwatch();
    this.resting.add(method);
    const isOwn = (call: Call): boolean => call.method === method;
    const open = [...this.stacks.remove(method), ...this.machines.forget(isOwn), ...this.suspended.forget(isOwn)];
    for (const call of open) if (call.state === 'running') call.state = 'unwatched';
    return false;
  }

  private begin(
    method: WatchedMethod,
    frame: Frame,
    caller: Call | undefined,
  ): Omit<Activation, 'framePointer'> | undefined {
    const call = this.newCall(method, caller);
    if (!call) return undefined;
    const noteResult = attempt(() => new CallValues(this.parts.target, frame).noteArguments(call));
    const resume = (thread: Thread): void => {
      const { framePointer } = this.parts.target.process.registersOf(thread.id);
      this.stacks.callerAt(thread, framePointer);
      if (this.admits(method, call.owner)) this.stacks.of(thread).push({ call, onLeave, framePointer });
      else call.state = 'unwatched';
    };
    const onLeave = (registers: Registers, thread: Thread): void => {
      const { continuationRegister } = platform.callingConvention;
      if (method.chosen.body.isRuntimeAsync && registers.addressIn(continuationRegister) !== 0) {
        if (!this.suspended.follow(call, thread, resume)) call.state = 'unwatched';
        return;
      }
      call.state = 'ended';
      noteResult?.(registers, thread);
    };
    return { call, onLeave };
  }

  private runMachine(
    method: WatchedMethod,
    frame: Frame,
    caller: Call | undefined,
  ): Omit<Activation, 'framePointer'> | undefined {
    const { target } = this.parts;
    const values = new CallValues(target, frame);
    const { receiver: machine } = values;
    const kind = method.chosen.machine?.kind;
    if (!machine || !kind) return undefined;
    const state = stateOf(machine);
    const call = state === State[kind] ? this.newCall(method, caller) : this.machines.find(method, machine);
    if (!call) return undefined;
    if (state === State[kind]) {
      values.noteHoistedArguments(call, machine);
      this.machines.add(call, machine);
    } else if (!this.admits(method, call.owner)) return undefined;
    // Its consumer may have run on before it leaves, so an async iterator's item is read when the next is asked for.
    if (kind === 'asyncIterator' && state <= State.yielded) values.noteYield(call, machine);
    if (kind !== 'iterator') return { call, onLeave: () => undefined };

    const home = machine.place.location;
    const onLeave = (registers: Registers): void => {
      const bool = target.types.primitive('bool');
      const overlay = new Overlay(target);
      const result = locateResult(target, bool, registers);
      if (result && overlay.root(bool, () => result).scalar()) {
        return new CallValues(target, frame).noteYield(
          call,
          overlay.root(machine.type, () => home),
        );
      }
      call.state = 'ended';
      this.machines.delete(call);
    };
    return { call, onLeave };
  }

  /** Nothing has been unwound yet. */
  private noteException(thread: Thread, { stage, site }: ExceptionNotice): void {
    const isHandled = stage === 'handlerFound';
    const catcher = isHandled ? site : undefined;
    const stack = this.stacks.of(thread).filter(({ isUnwinding }) => !isUnwinding);
    const coming = { thread, site: catcher };
    const end = (isHandled ? attempt(() => addressOfCatch(this.parts.target, coming)) : undefined) ?? Infinity;
    const left = stack.filter(({ framePointer }) => framePointer < end);
    const skipped = this.suspended.endedBy(coming);
    const { call: next } = stack[stack.length - left.length - 1] ?? {};
    const isCaught = catcher && next?.method.chosen.body === catcher.definition && isWrittenCatch(catcher);
    const exception =
      left.length + skipped.length > 0 || isCaught
        ? Exception.current(new Overlay(this.parts.target), thread)
        : undefined;
    if (!exception) return;
    const text = exceptionText(exception);
    if (isCaught && next.caught.length < limits.caught) next.caught.push(text);
    for (const call of skipped) noteThrow(call, exception, text);
    for (const activation of left) {
      activation.isUnwinding = true;
      noteThrow(activation.call, exception, text);
      this.machines.delete(activation.call);
    }
  }
}
