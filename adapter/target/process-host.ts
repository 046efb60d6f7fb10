import type { CorController } from '../cordebug/controller';
import type { CorModule } from '../cordebug/module';
import type { CorProcess } from '../cordebug/process';
import type { CorThread } from '../cordebug/thread';
import type { Failure } from '../errors/failure';
import type { LockProbe } from '../platform/aids';
import type { Icu } from '../platform/icu';
import type { Address, ReadMemory } from '../platform/memory';
import type { NativeLibrary } from '../platform/native-library';

/** Where a `Target` gets its program from. Nothing above this knows whether that is a live process. */
export interface ProcessHost {
  /** For showing. It need not be a process of this machine. */
  readonly pid: number;
  readonly mainThreadId: number;
  readonly process: CorProcess;
  readonly readMemory: ReadMemory;
  /** Where the runtime's own module is loaded. */
  readonly runtimeBase: Address;
  /** The caller releases them. A live program must be synchronized, as for `modules`. */
  threads(): CorThread[];
  modules(): CorModule[];
  processName(): string;
  /** The variables that the program started with, if they can be read. */
  environment(): ReadonlyMap<string, string> | undefined;
  /** The library for culture data in the runtime's folder, if it will answer here as it does in the program. */
  openIcu(runtimeFolder: string): Icu | undefined;
  /** Likewise Windows's functions for locales, which the framework calls there beside ICU's. */
  openNls(): NativeLibrary | undefined;
  /** Whether an error comes only of the program's end. That can be at any moment, and then anything can fail in any way. */
  isEndToBlame(error: unknown): boolean;
  /** Absent where the program can only be inspected. */
  readonly live?: LiveControl;
  /** Present where parts of the memory may not have been recorded. */
  readonly gaps?: MemoryGaps;
}

export interface MemoryGaps {
  /** Says why this address cannot be read. Nothing if the program could not have read it either. */
  failureAt(address: Address): Failure | undefined;
  /** Throws unless all of the heap is there. */
  requireHeap(): void;
}

/** What running the program takes: ICorDebug's control of it, and what the system knows of its threads. */
export interface LiveControl {
  readonly controller: CorController;
  readonly lockProbe?: LockProbe;
  /** To be called before a stepper is made. */
  prepareForSteps(): void;
  /** The runtime's own threads too. */
  systemThreadIds(): number[];
  /** In ticks of the system's clock. Not a number once the thread has ended. */
  processorTime(threadId: number): number;
  /** Whether the thread is blocked, rather than running or ready to run. */
  isAsleep(threadId: number): boolean;
  isFinalizerThread(threadId: number): boolean;
  /** The lowest address to which the stack that holds `address` can grow. */
  stackFloor(address: Address): Address | undefined;
  /** Whether a thread sleeps for good in the runtime's handler of a stack overflow or a crash. */
  isStuckInFault(): boolean;
  /** Ends such a program. To be repeated until it has ended; `attempt` counts from 1. */
  abort(attempt: number): void;
}
