import { isFrozen, signal, sleepsInFaultHandler, threadIdsOf } from '../cordebug/linux/processes';
import type { SharedState } from '../engine/messages/requests';
import type { Failure } from '../errors/failure';
import { programEnded, programFrozen, programSilent, programThawed, stuckInFault } from '../errors/run';

const tickMs = 250;
const patienceSeconds = 10;
const faultCheckTicks = 8;

/** Notices, from the main thread, that the program is frozen, or that a native call of the engine's does not return. */
export class Watchdog {
  private seenCalls = 0;
  /** Ticks, rather than time: a machine that sleeps makes no stall. */
  private ticksInCall = 0;
  private ticksFrozen = 0;
  private lastStall: Failure | undefined;
  private hasEnded = false;
  private isLaunched = false;
  private aborts = 0;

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

  private tick(pid: number): void {
    const frozen = !this.hasEnded && isFrozen(pid);
    if (!frozen && this.ticksFrozen >= 2 && !this.hasEnded) this.say(programThawed);
    this.ticksFrozen = frozen ? this.ticksFrozen + 1 : 0;
    if (this.ticksFrozen === 2) this.say(programFrozen(pid).message);

    const calls = Atomics.load(this.nativeCalls, 0);
    this.ticksInCall = calls === this.seenCalls && calls % 2 !== 0 ? this.ticksInCall + 1 : 0;
    this.seenCalls = calls;
    if (this.ticksInCall > 0 && this.ticksInCall % faultCheckTicks === 0) this.abortIfStuckInFault(pid);
    this.lastStall = this.diagnose(pid);
    // A step has had its answer by then, and the user would wait for its stop without a word.
    if (this.lastStall && this.ticksInCall * tickMs === patienceSeconds * 1000) this.say(this.lastStall.message);
    if (this.lastStall) this.onStall(this.lastStall);
  }

  /** The engine's own watch for this cannot run while it waits for that very thread to be held. */
  private abortIfStuckInFault(pid: number): void {
    if (this.hasEnded || !threadIdsOf(pid).some((id) => sleepsInFaultHandler(pid, id))) return;
    if (this.aborts++ === 0) this.say(stuckInFault(this.isLaunched));
    if (!this.isLaunched) return;
    // The runtime's handler takes the first abort.
    signal(pid, this.aborts > 2 ? 'SIGKILL' : 'SIGABRT');
  }

  private diagnose(pid: number): Failure | undefined {
    const seconds = (this.ticksInCall * tickMs) / 1000;
    if (this.ticksFrozen >= 2 && this.ticksInCall >= 2) {
      // The wait so far does not count against a program that is let go on.
      this.ticksInCall = 2;
      return programFrozen(pid);
    }
    if (this.hasEnded && seconds >= 1) return programEnded();
    return seconds >= patienceSeconds ? programSilent(patienceSeconds) : undefined;
  }
}
