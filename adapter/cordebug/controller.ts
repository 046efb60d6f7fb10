import { platform } from '../platform';
import type { Address } from '../platform/memory';
import { CorObject, interfaceId } from './com';
import type { CorProcess } from './process';

const process8 = interfaceId('2E6F28C1-85EB-4141-80AD-0A90944B9639');
const Slot = { stop: 3, continue: 4, isRunning: 5, hasQueuedCallbacks: 6, detach: 9, writeMemory: 22, logMessages: 24 };
const Process8Slot = { exceptionsOutsideMyCode: 3 };

/** The methods of ICorDebugProcess that run or change the program, and so need a live one. */
export class CorController extends CorObject {
  constructor(
    private readonly process: CorProcess,
    private readonly pid: number,
  ) {
    super(process.com.share());
  }

  /**
   * Returns once the program is synchronized. Raises no callback, and needs a `continue` like one.
   *
   * .NET 8 needs help to stop a thread in a loop. Later runtimes interrupt it themselves, and .NET 9 crashes if an
   * interruption reaches a thread that it does not know.
   */
  stop(threadIds: Iterable<number>): void {
    const stop = (): void => void this.com.call(Slot.stop, 0);
    const { interrupter } = platform.aids;
    if (interrupter && this.process.profile.assumes('loopingThreads')) interrupter(this.pid, threadIds, stop);
    else stop();
  }

  continue(): void {
    this.com.call(Slot.continue, 0);
  }

  get isRunning(): boolean {
    return this.com.flag(Slot.isRunning);
  }

  get hasQueuedCallbacks(): boolean {
    return this.com.flag(Slot.hasQueuedCallbacks, 0);
  }

  detach(): void {
    platform.runtimes.beforeDetach?.();
    this.com.call(Slot.detach);
  }

  /** Not for object references: this bypasses the collector's write barrier. */
  writeMemory(address: Address, bytes: Buffer): void {
    this.com.number(Slot.writeMemory, address, bytes.length, bytes);
  }

  enableLogMessages(enabled: boolean): void {
    this.com.call(Slot.logMessages, Number(enabled));
  }

  reportExceptionsOutsideUserCode(enabled: boolean): void {
    using process = this.com.as(process8);
    process.call(Process8Slot.exceptionsOutsideMyCode, Number(enabled));
  }
}
