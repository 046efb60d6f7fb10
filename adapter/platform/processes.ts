import type { Socket } from 'node:net';
import type { Address } from './memory';

export interface SystemProcess {
  pid: number;
  /** A number that grows with time, in the system's unit. It tells the process from a later one with its id. */
  startTime: string;
  argv: string[];
}

/** Where a process comes from. */
export interface Lineage {
  startTime: string;
  parent: number;
  /** The leader of its process group, on a system that has those. An orphan keeps it. */
  group?: number;
}

/** Other processes. One can end at any moment, so none of these methods throws for that. */
export interface Processes {
  all(): SystemProcess[];
  /** The id of every process, with a way to read where it comes from. */
  lineages(): Map<number, () => Lineage | undefined>;
  /** Whether an id can pass to another process within moments. A lineage must then be cheap to read. */
  readonly reusesIds: boolean;
  /** Nothing if it has ended, even if its parent has yet to notice. */
  find(pid: number): SystemProcess | undefined;
  isRunning(process: SystemProcess): boolean;
  /** Whether its memory is gone. That is the earliest sign of its end, and comes before `isRunning` shows it. */
  hasDied(pid: number): boolean;
  nameOf(pid: number): string;
  /** The variables that it started with. Nothing if this user may not look into the process. */
  environmentOf(pid: number): ReadonlyMap<string, string> | undefined;
  /** Its executable's bytes, even if the file has been replaced since. */
  executableImageOf(pid: number): Buffer | undefined;
  /** Requests an orderly exit, as the system does when it shuts down. */
  askToEnd(pid: number): void;
  /** Throws if this user may not. */
  kill(pid: number): void;

  mainThreadOf(pid: number): number;
  /** The runtime's own threads too. */
  threadIdsOf(pid: number): number[];
  /** In ticks of the system's clock. Not a number once the thread has ended. */
  processorTimeOf(pid: number, threadId: number): number;
  /** Whether the thread is blocked, rather than running or ready to run. */
  isAsleep(pid: number, threadId: number): boolean;
  /** The system's name for it, which the runtime sets for its own threads. */
  threadName(pid: number, threadId: number): string | undefined;
  /** The lowest address to which the stack that holds `address` can grow. */
  stackFloor(pid: number, address: Address): Address | undefined;

  /** Whether a process of this user owns the other end of a connection on 127.0.0.1. */
  comesFromThisUser(socket: Socket): boolean;
  /** The most characters that one argument of a command line can have. */
  readonly longestArgument: number;
}
