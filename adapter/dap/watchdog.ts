import type { SharedState } from '../engine/messages/requests';
import { dumpSilent } from '../errors/dumps';
import type { Failure } from '../errors/failure';
import {
  programEnded,
  programNoLongerSuspended,
  programSilent,
  programSuspended,
  stuckInFault,
} from '../errors/run-control';
import { platform } from '../platform';

const tickMs = 250;
const patienceSeconds = 10;
const faultCheckTicks = 8;

/** Notices, from the main thread, that the program is suspended, or that a native call of the engine's does not return. */
export class Watchdog {
  private seenCalls = 0;
  /** Counted in ticks, so that time during which the machine sleeps is not taken for a stall. */
  private ticksInCall = 0;
  private ticksSuspended = 0;
  private lastStall: Failure | undefined;
  private hasEnded = false;
  private isLaunched = false;
  private aborts = 0;
  private expectedSuspensions = 0;

  constructor(
    private readonly nativeCalls: SharedState['nativeCalls'],
    private readonly onStall: (stall: Failure) => void,
    private readonly say: (line: string) => void,
  ) {}

  /** Why the engine cannot answer now. */
  get stall(): Failure | undefined {
    return Atomics.load(this.nativeCalls, 0) === this.seenCalls ? this.lastStall : undefined;
  }

  watch(pid: number, ended: Promise<unknown>, isLaunched: boolean): void {
    this.isLaunched = isLaunched;
    void ended.then(() => (this.hasEnded = true));
    setInterval(() => this.tick(pid), tickMs).unref();
  }

  /** A damaged dump can send the runtime's library round in circles. */
  watchDump(): void {
    setInterval(() => this.tick(undefined), tickMs).unref();
  }

  /** For work that suspends the program for a while, as writing a dump does. */
  expectSuspension(work: Promise<unknown>): void {
    this.expectedSuspensions++;
    void Promise.allSettled([work]).then(() => this.expectedSuspensions--);
  }

  private tick(pid: number | undefined): void {
    if (this.expectedSuspensions > 0) return;
    const suspended = pid !== undefined && !this.hasEnded && (platform.aids.signals?.isSuspended(pid) ?? false);
    if (!suspended && this.ticksSuspended >= 2 && !this.hasEnded) this.say(programNoLongerSuspended);
    this.ticksSuspended = suspended ? this.ticksSuspended + 1 : 0;
    if (suspended && this.ticksSuspended === 2) this.say(programSuspended(pid).message);

    const calls = Atomics.load(this.nativeCalls, 0);
    this.ticksInCall = calls === this.seenCalls && calls % 2 !== 0 ? this.ticksInCall + 1 : 0;
    this.seenCalls = calls;
    if (pid !== undefined && this.ticksInCall > 0 && this.ticksInCall % faultCheckTicks === 0)
      this.abortIfStuckInFault(pid);
    this.lastStall = this.diagnose(pid);
    // A step request has been answered by then, so only the console can say why no stop follows.
    if (this.lastStall && this.ticksInCall * tickMs === patienceSeconds * 1000) this.say(this.lastStall.message);
    if (this.lastStall) this.onStall(this.lastStall);
  }

  /** The engine's own check for this cannot run while it waits for that very thread to synchronize. */
  private abortIfStuckInFault(pid: number): void {
    const { signals } = platform.aids;
    if (this.hasEnded || !signals?.isStuckInFault(pid)) return;
    if (this.aborts++ === 0) this.say(stuckInFault(this.isLaunched));
    if (this.isLaunched) signals.abort(pid, this.aborts);
  }

  private diagnose(pid: number | undefined): Failure | undefined {
    const seconds = (this.ticksInCall * tickMs) / 1000;
    if (pid === undefined) return seconds >= patienceSeconds ? dumpSilent(patienceSeconds) : undefined;
    if (this.ticksSuspended >= 2 && this.ticksInCall >= 2) {
      // Time spent suspended by a signal does not count towards the limit once the program resumes.
      this.ticksInCall = 2;
      return programSuspended(pid);
    }
    if (this.hasEnded && seconds >= 1) return programEnded();
    return seconds >= patienceSeconds ? programSilent(patienceSeconds) : undefined;
  }
}
