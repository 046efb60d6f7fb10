import type { Aids } from './aids';
import type { GateTransport } from './gate';
import type { LauncherTransport } from './launcher';
import type { OwnProcess } from './own-process';
import type { Paths } from './paths';
import type { Processes } from './processes';
import type { CallingConvention, Processor } from './processor';
import type { Runtimes } from './runtimes';
import type { Sharing } from './sharing';

/** All that depends on the operating system or the processor. A port implements this, and adds itself to index.ts. */
export interface Platform {
  /** For `sharpstep doctor`, such as `Linux x64, glibc 2.36`. */
  describe(): string;
  readonly paths: Paths;
  readonly processes: Processes;
  readonly ownProcess: OwnProcess;
  readonly runtimes: Runtimes;
  readonly launcher: LauncherTransport;
  readonly gate: GateTransport;
  readonly sharing: Sharing;
  readonly processor: Processor;
  readonly callingConvention: CallingConvention;
  /** The debugger works without any of these. */
  readonly aids: Partial<Aids>;
}
