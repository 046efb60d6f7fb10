import type { Duplex } from 'node:stream';

/** How a process ended. Death by a signal has the code that a shell would give: 128 and the signal's number. */
export interface Ending {
  exitCode: number;
  signal?: string;
}

/** How the adapter starts the native launcher and reaches it. The messages themselves are the same on every system. */
export interface LauncherTransport {
  readonly executable: string;
  /** Starts a launcher as a child, and gives the channel to it. */
  spawn(onError: (error: Error) => void): Duplex;
  /** An address for `net.Server.listen` that only this user can reach, for a launcher that a terminal starts. */
  createPrivateAddress(): { address: string; remove: () => void };
  /** Has the launcher with this id go on if job control has suspended it, so that it reads its channel. */
  wake(pid: number): void;
  /** For the launcher's report that its process died of this signal. */
  endingBySignal(signal: number): Ending;
  /** How a process ends when its launcher is killed. */
  readonly endingWithLauncher: Ending;
  /** A command that every installation has and that succeeds at once, to try the launcher with. */
  readonly trivialCommand: readonly string[];
}
