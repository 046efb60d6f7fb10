import type { Duplex } from 'node:stream';

/** How a process ended. Death by a signal has the code that a shell would give: 128 and the signal's number. */
export interface Ending {
  exitCode: number;
  /** What ended it, if it did not exit: a signal's name, or a crash in words. */
  cause?: string;
}

/** Where a launcher that a terminal starts meets the adapter. Only this user can take either end. */
export interface Rendezvous {
  /** For the launcher's command line. */
  readonly address: string;
  readonly channel: Promise<Duplex>;
  /** Stops waiting. A channel that has been made stays. */
  close(): void;
}

/** Lets another thread tell whether any output of a launcher's process is on its way to the client. */
export interface OutputGauge {
  launcherPid: number;
  /** What the launcher has reported for this purpose. */
  descriptors: number[];
  /** In shared memory: how many of the launcher's frames of output have been passed on. */
  passedOn: Int32Array;
}

/** How the adapter starts the native launcher and reaches it. The messages themselves are the same on every system. */
export interface LauncherTransport {
  readonly executable: string;
  /** Starts a launcher as a child, and gives the channel to it. */
  spawn(onError: (error: Error) => void): Duplex;
  /** Gives a test of whether all that the process has written has been passed on. Nothing where that cannot be told. */
  readGauge?(gauge: OutputGauge): (() => boolean) | undefined;
  openRendezvous(): Promise<Rendezvous>;
  /** Has the launcher with this id go on if job control has suspended it, so that it reads its channel. */
  wake(pid: number): void;
  /** For the launcher's last report, which has an exit code or a signal's number. */
  endingOf(how: 'exited' | 'signalled', number: number): Ending;
  /** How a debugged process that crashed with this exception code, and was seen to end so, would have ended otherwise. */
  endingOfCrash(seen: Ending, exceptionCode: number): Ending;
  /** How a process ends when its launcher is killed. */
  readonly endingWithLauncher: Ending;
  /** A command that every installation has and that succeeds at once, to try the launcher with. */
  readonly trivialCommand: readonly string[];
}
