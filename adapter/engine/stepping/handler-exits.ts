// A catch, filter or finally block that an exception has started returns into the runtime's native code, and a stepper
// passes that `ret` by a single step. If another thread is reporting something at that moment, .NET 10 and later go on
// single-stepping through their own code, and deadlock on the first lock that their trap handler needs too. So the thread
// leaves such a block while all others are frozen.
import { attempt } from '../../errors/failure';
import { platform } from '../../platform';
import type { Address } from '../../target/memory';
import type { Thread } from '../../target/thread';
import type { EventHandler } from '../control/event-handler';
import type { ControlParts } from '../control/parts';

/** Synchronizing the program is such a report too, so it is done only long after the thread should have left. */
const turnMs = 20;

export class HandlerExits implements EventHandler {
  private leaving: { thread: Thread; epilogue: Address } | undefined;
  private readonly frozen = new Set<Thread>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Pick<ControlParts, 'target' | 'control' | 'freezer'>) {
    parts.freezer.hold(this.frozen);
  }

  /** Whether a step has to stop at the epilogue of such a block, and call `leave`. */
  get needCare(): boolean {
    return this.parts.target.profile.assumes('nativeSingleSteps');
  }

  leave(thread: Thread): void {
    if (this.needCare)
      this.leaving = { thread, epilogue: this.parts.target.process.registersOf(thread.id).instruction };
  }

  resuming(): void {
    const { target, control } = this.parts;
    if (control.kind === 'evaluating' || !this.leaving) return;
    if (this.hasLeft(this.leaving)) return this.end();
    for (const thread of target.threads.values()) if (thread !== this.leaving.thread) this.frozen.add(thread);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => control.interrupt(), turnMs);
  }

  /** A func-eval freezes and thaws the threads by itself. */
  funcEvalStarting(): void {
    this.thaw();
  }

  stopped(): void {
    this.end();
  }

  detaching(): void {
    this.end();
  }

  private hasLeft({ thread, epilogue }: NonNullable<HandlerExits['leaving']>): boolean {
    const registers = attempt(() => this.parts.target.process.registersOf(thread.id));
    const distance = (registers?.instruction ?? 0) - epilogue;
    const isInEpilogue =
      distance >= 0 && distance < platform.processor.longestEpilogue && thread.top?.mapping === 'epilogue';
    return !registers?.isSingleStepping && !isInEpilogue;
  }

  private end(): void {
    this.leaving = undefined;
    this.thaw();
  }

  private thaw(): void {
    clearTimeout(this.timer);
    this.frozen.clear();
  }
}
