import { type Callback, type ExceptionStage, release } from '../../cordebug/callbacks';
import type { StepReason } from '../../cordebug/stepper';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { IlOffset } from '../../metadata/tokens';
import { identify } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Module } from '../../target/module';
import type { Modules } from '../../target/modules';
import type { Thread } from '../../target/thread';

export interface ExceptionNotice {
  stage: ExceptionStage;
  /** The frame that throws, or for `handlerFound` the one that catches, with the offset of its handler. */
  site: { module: Module; definition: MethodDef; offset: IlOffset; stackAddress: Address } | undefined;
}

/** All that one thread reported at one position. A step that lands on a breakpoint, say, is two callbacks. */
export class ThreadEvents implements Disposable {
  /** The identities of the breakpoints that it hit. */
  readonly breakpoints: number[] = [];
  readonly steps: { stepper: number; reason: StepReason }[] = [];
  readonly exceptions: ExceptionNotice[] = [];
  calledBreak = false;
  /** Its innermost call has come to a new place, and gone over to its method's new code there. */
  isRemapped = false;
  /** Kept so that the identities above cannot pass to new objects. */
  private readonly callbacks: Callback[] = [];

  constructor(readonly thread: Thread) {}

  /** Takes over the callback. Its frame is read at once, as the next `Continue` voids it. */
  add(callback: Callback, modules: Modules): void {
    this.callbacks.push(callback);
    if (callback.kind === 'breakpoint') this.breakpoints.push(callback.breakpoint.identity);
    if (callback.kind === 'break') this.calledBreak = true;
    if (callback.kind === 'remapped') this.isRemapped = true;
    if (callback.kind === 'stepComplete')
      this.steps.push({ stepper: callback.stepper.identity, reason: callback.reason });
    if (callback.kind !== 'exception') return;

    const { frame, stage, offset } = callback;
    const site = attempt(() => {
      const method = frame && identify(modules, frame);
      if (!frame || method?.kind !== 'managed') return undefined;
      return { ...method, offset: offset as IlOffset, stackAddress: frame.stackAddress };
    });
    this.exceptions.push({ stage, site });
  }

  /** The same events, of which the receiver disposes instead. */
  move(): ThreadEvents {
    return Object.assign(new ThreadEvents(this.thread), this, { callbacks: this.callbacks.splice(0) });
  }

  [Symbol.dispose](): void {
    this.callbacks.splice(0).forEach(release);
  }
}
