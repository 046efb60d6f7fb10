import { childNotes } from '../../errors/children';
import type { LineChannel } from '../../launch/children/gate';
import { labelOf } from '../../launch/children/tools';
import type { SystemProcess } from '../../platform/processes';

/** In seconds, by how far a child's session has come. */
const patience = { asked: 10, answered: 15, connected: 20 };
/** Sessions that start together share the processors. */
const secondsForEachOther = 2;
/** For one that the client has passed over, while it keeps starting the sessions of others. */
const longestWait = 90;

interface HeldChild {
  label: string;
  hold: LineChannel;
  stage: keyof typeof patience;
  /** Counted in ticks, which a machine that sleeps does not make. */
  seconds: number;
  secondsInAll: number;
}

/**
 * The children that wait for their sessions, and for how long. Ten sessions that start at once are each slow, so the time
 * counts from when any of them last got further.
 */
export class HeldChildren {
  private readonly children = new Map<number, HeldChild>();
  /** The client has let a child wait in vain, and no other waits until it does start a session. */
  private isClientIdle = false;

  constructor(private readonly say: (line: string) => void) {}

  /** `answer` is the client's to `startDebugging`. Without `hold`, the child is running already. */
  add(process: SystemProcess, hold: LineChannel | undefined, answer: Promise<unknown>): void {
    const label = labelOf(process);
    const child: HeldChild | undefined = hold && { label, hold, stage: 'asked', seconds: 0, secondsInAll: 0 };
    answer.then(
      () => void (child?.stage === 'asked' && (child.stage = 'answered')),
      (error: Error) => {
        if (child && this.children.get(process.pid) !== child) return;
        this.say(childNotes.refused(label, error.message));
        this.release(process.pid);
      },
    );
    if (!child) return;
    if (this.isClientIdle) {
      this.say(childNotes.notHeld(label));
      return child.hold.close();
    }
    this.children.set(process.pid, child);
    const clock = setInterval(() => this.tick(process.pid, child), 1000);
    void child.hold.closed.then(() => {
      clearInterval(clock);
      if (this.children.get(process.pid) === child) this.children.delete(process.pid);
    });
  }

  noteAdapter(pid: number): void {
    this.isClientIdle = false;
    const child = this.children.get(pid);
    if (child) child.stage = 'connected';
    this.noteProgress();
  }

  release(pid: number): void {
    const child = this.children.get(pid);
    if (!child) return;
    this.children.delete(pid);
    child.hold.close();
    if (child.stage === 'connected') this.noteProgress();
  }

  private noteProgress(): void {
    for (const child of this.children.values()) child.seconds = 0;
  }

  private tick(pid: number, child: HeldChild): void {
    child.seconds++;
    const limit = patience[child.stage] + secondsForEachOther * (this.children.size - 1);
    if (++child.secondsInAll < longestWait && child.seconds < limit) return;
    this.isClientIdle ||= child.stage !== 'connected';
    this.say(childNotes.noSession(child.label, child.secondsInAll));
    this.children.delete(pid);
    child.hold.close();
  }
}
