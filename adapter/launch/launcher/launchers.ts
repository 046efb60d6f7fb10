import { launchCancelled } from '../../errors/launch';
import { Deferred } from '../deferred';
import { Launcher } from './launcher';

/** Every process that a session has started, so that it can end them at any moment. */
export class Launchers {
  private readonly running = new Set<Launcher>();
  private readonly closing = new AbortController();

  /** Aborted when no more may start. */
  readonly signal = this.closing.signal;

  spawn(): Launcher {
    if (this.signal.aborted) throw launchCancelled();
    return this.adopt(Launcher.spawn());
  }

  adopt(launcher: Launcher): Launcher {
    this.running.add(launcher);
    void launcher.done.then(() => this.running.delete(launcher));
    if (this.signal.aborted) void launcher.kill();
    return launcher;
  }

  async release(launcher: Launcher): Promise<void> {
    this.running.delete(launcher);
    await launcher.release();
  }

  holdOutputUntil(caughtUp: Promise<void>): void {
    for (const launcher of this.running) launcher.holdOutputUntil(caughtUp);
  }

  /** Runs `cleanUp` once: when the session closes, or when the returned function is called. */
  whenClosing(cleanUp: () => void): () => void {
    let pending = true;
    const run = (): void => {
      this.signal.removeEventListener('abort', run);
      if (pending) cleanUp();
      pending = false;
    };
    if (this.signal.aborted) run();
    else this.signal.addEventListener('abort', run);
    return run;
  }

  unlessClosing<T>(work: Promise<T>): Promise<T> {
    const cancelled = new Deferred<never>();
    const stopWatching = this.whenClosing(() => cancelled.reject(launchCancelled()));
    return Promise.race([cancelled.promise, work]).finally(stopWatching);
  }

  /** Resolves when they have all ended and been cleared up after. */
  async killAll(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.running].map((launcher) => launcher.kill()));
  }
}
