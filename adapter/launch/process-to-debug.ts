import type { OutputGauge } from '../platform/launcher';
import type { Ending } from './ending';

/** The process to debug, however it came to be: launched, attached to, or started for a test runner. */
export interface ProcessToDebug<End = Ending | undefined> {
  readonly name: string;
  readonly pid: number;
  /** Where its runtime keeps the debugger's pipes. */
  readonly temporaryFolder: string;
  /** Whether it was already running managed code. Otherwise its runtime waits at start-up until `go`. */
  readonly attached: boolean;
  /** Resolves after its last output. Only its parent can know how a process ended. */
  readonly ended: Promise<End>;
  /** Present when its standard input is ours to write. An empty text closes it. */
  readonly write?: (input: string) => void;
  go(): void;
  /** Resolves when all that it has printed so far has been passed on. */
  flush(): Promise<void>;
  /** Tells when `flush` has nothing to do. `none` is for a process whose output does not pass through the adapter. */
  readonly outputGauge?: OutputGauge | 'none';
  /** As the system does when it shuts down. The program may take its time, or refuse. */
  askToEnd(): void;
  kill(): Promise<void>;
  /** Lets it outlive the adapter. */
  release(): Promise<void>;
}
