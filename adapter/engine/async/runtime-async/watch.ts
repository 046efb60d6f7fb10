// A runtime-async call leaves its frame through an epilogue whether it ends or suspends. A register tells which: it holds
// the call's continuation, or null. That object then stands for the call until the JIT's code for resuming is given it.
import type { CorCode } from '../../../cordebug/code';
import { disposeAll } from '../../../cordebug/com';
import { attempt } from '../../../errors/failure';
import type { IlOffset } from '../../../metadata/tokens';
import { platform } from '../../../platform';
import type { Frame } from '../../../target/frame';
import type { Address } from '../../../target/memory';
import type { Thread } from '../../../target/thread';
import { siteIn } from '../../control/bound-breakpoints';
import type { StopReason } from '../../messages/events';
import type { AsyncCall, AsyncEvent, AsyncMethod, AsyncReport, AsyncWatch, WatchParts } from '../model';
import { Continuation, type KeptContinuation } from './continuation';
import { dispatcherOf, restOfChain } from './dispatcher';

export class ContinuationWatch implements AsyncWatch {
  /** A catch or finally block has a frame of its own, so a running call is known by where its caller's is. */
  private running: { threadId: number; caller: Address | undefined } | undefined;
  private suspended: KeptContinuation | undefined;
  private resources: Disposable[] = [];

  constructor(
    private readonly parts: WatchParts,
    readonly method: AsyncMethod,
    continuation: Continuation | undefined,
    private readonly report: AsyncReport,
  ) {
    this.suspended = continuation?.keep();
  }

  isRunBy(frame: Frame): boolean {
    const { running } = this;
    return (
      frame.threadId === running?.threadId &&
      frame.definition === this.method.body &&
      this.callerOf(frame) === running.caller
    );
  }

  isAmong(calls: readonly AsyncCall[]): boolean {
    const own = this.suspended?.current.address;
    return calls.some(({ address }) => address === own);
  }

  unwoundBy(thread: Thread, catcher: Address): Frame | undefined {
    if (thread.id !== this.running?.threadId || catcher < (this.running.caller ?? Infinity)) return undefined;
    return thread.findFrame((frame) => this.isRunBy(frame) === true);
  }

  eventAt(frame: Frame): AsyncEvent | undefined {
    if (frame.mapping !== 'epilogue' || frame.depth > 0 || frame.native().isChild) return undefined;
    return this.returnedBy(frame) ? 'yields' : 'returns';
  }

  whileRunningIn(frame: Frame): void {
    if (this.resources.length > 0 && !this.suspended && this.isRunBy(frame)) return;
    this.running = { threadId: frame.threadId, caller: this.callerOf(frame) };
    this.suspended?.[Symbol.dispose]();
    this.suspended = undefined;
    using code = frame.native().nativeCode();
    const isReported = this.parts.userCode.isDebuggable(this.method.module);
    this.bind(code, code.epilogues(), frame.offset, isReported, (thread) => this.onEpilogue(thread));
  }

  whileSuspended(yielding?: Frame): undefined {
    this.running = undefined;
    if (yielding) this.suspended = this.returnedBy(yielding)?.keep();
    const continuation = this.suspended?.current;
    const offset = continuation?.point?.offset;
    if (!continuation || offset === undefined) return;
    using code = continuation.code();
    // The code that suspends at this await is among them, and does no harm.
    const starts = code.stretches().flatMap(({ il, start }) => (il === offset ? start : []));
    this.bind(code, starts, offset, continuation.takesExceptions, (thread) => this.onResume(thread));
  }

  [Symbol.dispose](): void {
    disposeAll(this.resources.splice(0));
    this.suspended?.[Symbol.dispose]();
  }

  /** An exception ends the call with no epilogue, so unless it `meetsExceptions` in user code, all must be reported. */
  private bind(
    code: CorCode,
    nativeOffsets: number[],
    offset: IlOffset,
    meetsExceptions: boolean,
    onHit: (thread: Thread) => StopReason | undefined,
  ): void {
    const { boundBreakpoints, exceptionReports } = this.parts;
    const site = siteIn(this.method.module, this.method.body, offset);
    const old = this.resources;
    this.resources = [...new Set(nativeOffsets)].map((at) => boundBreakpoints.bindNative(site, code, at, { onHit }));
    if (!meetsExceptions) this.resources.push(exceptionReports.demandAll());
    disposeAll(old);
  }

  private onEpilogue(thread: Thread): StopReason | undefined {
    const frame = thread.id === this.running?.threadId ? thread.top : undefined;
    const event = frame && this.isRunBy(frame) ? this.eventAt(frame) : undefined;
    return frame && event && this.report(event, thread, frame);
  }

  /** A register can also have the continuation as the dispatcher's next, while a call that it awaits is resumed. */
  private onResume(thread: Thread): StopReason | undefined {
    const { target } = this.parts;
    const own = this.suspended?.current;
    // A continuation is passed after a method's hidden arguments, and so in any of several registers.
    const frame = own && target.process.registersOf(thread.id).holds(own.address) ? thread.top : undefined;
    const dispatcher = frame && dispatcherOf(thread, frame);
    const rest = dispatcher && restOfChain(target, dispatcher);
    if (!frame || !rest || rest.first?.address !== own?.next?.address) return undefined;
    this.whileRunningIn(frame);
    return this.report('resumes', thread, frame);
  }

  /** For a frame at its epilogue. Before a tail call the register has another use. */
  private returnedBy(frame: Frame): Continuation | undefined {
    const { target } = this.parts;
    const address = target.process
      .registersOf(frame.threadId)
      .addressIn(platform.callingConvention.continuationRegister);
    if (address === 0) return undefined;
    const continuation = new Continuation(target, address);
    using code = frame.native().nativeCode();
    return attempt(() => code.contains(continuation.codeAddress)) ? continuation : undefined;
  }

  private callerOf(frame: Frame): Address | undefined {
    return this.parts.target.threads.get(frame.threadId)?.addressOfCaller(frame);
  }
}
