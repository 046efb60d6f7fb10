// An aid makes the debugger faster or works round a fault of the runtime, by means that only some systems have. A port
// starts with none. SHARPSTEP_AIDS_OFF takes them away, which shows on Linux how the debugger does without.
import type { RuntimeProfile } from '../runtime/profile';
import type { CodeAccess } from './hit-filter';
import type { Icu } from './icu';
import type { Address, ReadMemory } from './memory';
import type { NativeLibrary } from './native-library';
import type { RuntimeEndpoint } from './runtimes';

export interface Aids {
  /** Reads the program's memory without a round trip to its runtime. Nothing where the system forbids that. */
  directMemory: (pid: number) => ReadMemory | undefined;
  /** Redirects system calls of the loaded debugging libraries: to cache reads, reuse a block and send whole messages. */
  patchedImports: (profile: RuntimeProfile) => void;
  /** Keeps this process alive when the loaded debugging libraries crash over a dead program or a null pointer. A dump has no pid. */
  faultHandler: (pid: number | undefined) => void;
  /** Mends the runtime's machine code so that async versions can be debugged. Tells whether it could. */
  codePatches: (pid: number, runtimeBase: Address) => boolean;
  /** Mends the runtime's tables of which instructions write to memory. Tells whether it could. */
  decoderTables: (pid: number, runtimeBase: Address) => boolean;
  /** Keeps the runtime's lookups of precompiled code from waiting while its controller lock is held. Tells whether it could. */
  lookupPatch: (pid: number, runtimeBase: Address, lockHolder: Address) => boolean;
  /** Lets conditions be put into the program's code. Nothing where the system forbids that. */
  codeAccess: (pid: number, runtimeBase: Address) => CodeAccess | undefined;
  /** Runs `stop`, and meanwhile interrupts those of the threads that are slow to reach a safe point. */
  interrupter: (pid: number, threadIds: Iterable<number>, stop: () => void) => void;
  lockProbe: (pid: number, read: ReadMemory, runtimeBase: Address, profile: RuntimeProfile) => LockProbe;
  signals: Signals;
  /** To be called once the engine is connected. Nothing if the program has ended, or the runtime's transport is unknown. */
  guard: (endpoint: RuntimeEndpoint, onUnknownRuntime?: () => void) => Guard | undefined;
  /** Nothing where the program has another ICU than this process would get. */
  icu: (runtimeFolder: string, pid: number) => Icu | undefined;
  /** The same for a dump, which lists these libraries. `isLoaded` tells whether a file of this machine is one of them. */
  icuOfDump: (runtimeFolder: string, loaded: string[], isLoaded: (file: string) => boolean) => Icu | undefined;
  /** Windows's functions for locales and the user's regional settings. Nothing for another user's program. */
  nls: (pid: number) => NativeLibrary | undefined;
}

/** Watches the runtime's controller lock, which guards its breakpoints and steppers. Threads go by the system's ids. */
export interface LockProbe {
  /** At this moment. Nothing also if the lock cannot be found. */
  readonly holder: number | undefined;
  /** Of the word that has the holder's id, or zero. */
  readonly holderAddress: Address | undefined;
  /** Whether it is the runtime's debugger helper thread, which is never stopped. */
  isHelperThread(threadId: number): boolean;
  /** Whether the thread runs, or waits only for a processor or the disk. */
  isBusy(threadId: number): boolean;
}

/** Two ways in which a program hangs where there are POSIX signals. */
export interface Signals {
  /** Whether a signal such as SIGSTOP, or a native debugger, has stopped it. */
  isSuspended(pid: number): boolean;
  /** Whether a thread sleeps for good in the runtime's handler of a stack overflow or a crash. */
  isStuckInFault(pid: number): boolean;
  /** Ends such a program as its runtime would have. To be repeated until it has ended; `attempt` counts from 1. */
  abort(pid: number, attempt: number): void;
}

/** A second process, which detaches from the program if the adapter dies. */
export interface Guard {
  /** For when the program has ended. */
  dismiss(): void;
  /** For when the program has been detached from. The guard then only clears up, once the adapter has ended. */
  standDown(): void;
}

/** `turnedOff` is `all`, or names with commas between them. */
export function aidsLeftOn(aids: Partial<Aids>, turnedOff = ''): Partial<Aids> {
  const names = turnedOff.split(',').map((name) => name.trim());
  return names.includes('all')
    ? {}
    : Object.fromEntries(Object.entries(aids).filter(([name]) => !names.includes(name)));
}
