import { setTimeout as delay } from 'node:timers/promises';
import { callNotes } from '../../errors/calls';
import { asFailure, Failure } from '../../errors/failure';
import { hotReloadNotes } from '../../errors/hot-reload';
import {
  detachDeferred,
  detachTimedOut,
  unguarded,
  endedWhileConnecting,
  killedAtStop,
  killedForLateness,
} from '../../errors/launch';
import type { DebuggingConfiguration } from '../../launch/configuration/keys';
import { Deferred, within } from '../../launch/deferred';
import { describeEnding, type Ending } from '../../launch/ending';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import { platform } from '../../platform';
import type { Guard } from '../../platform/aids';
import type { Children } from '../children/children';
import { isDeputy } from '../deputy/deputy';
import type { Connection } from '../feature';
import { engineSettings } from './engine-settings';
import { say } from './launch-context';

const { endsWithDebugger } = platform.runtimes;

const watchVariable = 'DOTNET_WATCH_HOTRELOAD_NAMEDPIPE_NAME';
const retryMs = 500;
const detachSeconds = 5;
const shutdownSeconds = 5;

/** A started program and the events that the client gets for it, from `process` to `terminated`. */
export class ProgramLifetime {
  /** `exited` is while the session stays for the program's children. */
  private state: 'running' | 'exited' | 'killed' | 'over' = 'running';
  private isConfigured = false;
  private readonly over = new Deferred();
  private guard: Guard | undefined;

  constructor(
    private readonly connection: Connection,
    readonly toDebug: ProcessToDebug,
    private readonly configuration: DebuggingConfiguration & { noDebug?: boolean; stopAtEntry?: boolean },
    readonly startMethod: 'launch' | 'attach',
    private readonly children: Children | undefined,
  ) {}

  async connect(): Promise<void> {
    const { connection, toDebug, configuration, startMethod } = this;
    const { name, pid, temporaryFolder, write } = toDebug;
    if (!configuration.noDebug) {
      const settings = engineSettings(configuration, startMethod);
      connection.engine.watchdog.watch(pid, toDebug.ended, startMethod === 'launch');
      const connected = connection.engine.call('connect', { pid, temporaryFolder, settings });
      const died = toDebug.ended.then(() => Promise.reject(endedWhileConnecting(name)));
      await Promise.race([connected, died]).catch((error: unknown) => {
        // The runtime's library can meet the dead process, and give some other reason, before its end is reported.
        throw platform.processes.hasDied(pid) ? endedWhileConnecting(name) : error;
      });
      if (startMethod === 'attach' && !isDeputy)
        this.postGuard(() => say(connection, unguarded(name, endsWithDebugger)));
      void toDebug.ended.then(() => this.guard?.dismiss());
      // The runtime refuses the edits of `dotnet watch` while it has a debugger.
      if (startMethod === 'attach' && platform.processes.environmentOf(pid)?.has(watchVariable))
        say(connection, hotReloadNotes.underWatch);
    }
    if (this.state === 'over') return;
    connection.beforeStop(() => toDebug.flush());
    if (toDebug.outputGauge) connection.engine.followOutput(toDebug.outputGauge);
    connection.program.consoleInput = write && ((line) => this.type(line, write));
    connection.send('process', { name, systemProcessId: pid, isLocalProcess: true, startMethod });
  }

  /** Lets the program run once the client has set its breakpoints, and reports its end. */
  async follow(configured: Promise<void>): Promise<void> {
    void configured.then(() => {
      this.isConfigured = true;
      this.toDebug.go();
      // While the runtime starts, this costs nothing.
      this.connection.share(this.toDebug, this.configuration.share && !this.configuration.noDebug);
      if (this.state === 'running') this.children?.follow(this.toDebug);
    });
    const ending = await this.toDebug.ended;
    if (this.state === 'running' && !this.configuration.noDebug) await this.connection.engine.drained();
    const { crashCode } = this.connection.program;
    const own = ending && crashCode !== undefined ? platform.launcher.endingOfCrash(ending, crashCode) : ending;
    const childrenDone = this.state === 'running' ? this.children?.outlive() : undefined;
    if (!childrenDone) return this.conclude(own);
    this.connection.program.logEchoes?.flush();
    if (own) this.reportEnding(own);
    this.state = 'exited';
    await childrenDone;
    this.conclude(undefined);
  }

  /** Lets a running program shut down gracefully. Resolves when it has, or when it is to be killed after all. */
  async askToEnd(): Promise<void> {
    const { connection, toDebug, configuration } = this;
    const hasBegun = this.isConfigured || toDebug.attached || configuration.noDebug;
    if (this.state !== 'running' || !hasBegun) return;
    const mustDie = new Deferred<string | undefined>();
    // Shutting down throws, as when it cancels tasks. Any other stop kills the program, so that it never runs past a
    // breakpoint unnoticed.
    connection.program.stopHandler = ({ kind }) => {
      if (kind === 'exception') connection.engine.call('continue', {}).catch(() => mustDie.resolve(undefined));
      else mustDie.resolve(killedAtStop(kind));
    };
    const askUnless = (isStopped: boolean): void => (isStopped ? mustDie.resolve(undefined) : toDebug.askToEnd());
    connection.engine.cancelAll();
    connection.engine.call('isStopped').then(askUnless, () => mustDie.resolve(undefined));

    const timer = setTimeout(() => mustDie.resolve(killedForLateness(shutdownSeconds)), shutdownSeconds * 1000);
    const why = await Promise.race([mustDie.promise, this.over.promise]);
    clearTimeout(timer);
    if (why) say(connection, why);
  }

  /** Never waits on the engine, whose thread may be stuck in the runtime's library. */
  async kill(): Promise<void> {
    if (this.state === 'exited') this.conclude(undefined);
    if (this.state !== 'running') return;
    this.state = 'killed';
    await this.toDebug.kill();
    this.conclude(await this.toDebug.ended);
  }

  /** Leaves the program running on its own. */
  async detach(): Promise<void> {
    this.children?.close();
    if (this.state === 'exited') this.conclude(undefined);
    if (this.state !== 'running') return;
    try {
      this.toDebug.go();
      if (!this.configuration.noDebug) await this.detachEngine();
      await this.toDebug.release();
    } finally {
      this.conclude(undefined);
    }
  }

  /** What the engine cannot do is left to a guard, which acts when the adapter has ended. A deputy stays instead. */
  private async detachEngine(): Promise<void> {
    const { connection, toDebug } = this;
    connection.engine.cancelAll();
    const detaching = within(detachSeconds, connection.engine.call('detach'), () => detachTimedOut(toDebug.name));
    const outcome = await detaching.catch(asFailure);
    if (outcome === true) this.guard?.standDown();
    else if (isDeputy) connection.stayUntil(Promise.race([this.detachWhenFree(), toDebug.ended.then(() => undefined)]));
    else this.postGuard();

    const isDeferred = isDeputy || this.guard !== undefined;
    if (outcome instanceof Failure) {
      if (!isDeferred) throw outcome;
      return say(connection, detachDeferred(toDebug.name));
    }
    if (!outcome && !this.guard)
      say(connection, isDeputy ? callNotes.detachesLater : callNotes.cannotDetach(endsWithDebugger));
    await connection.engine.drained();
  }

  /** The watchdog fails a call for as long as the runtime is silent. */
  private async detachWhenFree(): Promise<void> {
    for (;;) {
      try {
        return await this.connection.engine.call('detachWhenFree');
      } catch {
        await delay(retryMs);
      }
    }
  }

  private postGuard(onUnavailable?: () => void): void {
    const { guard } = platform.aids;
    if (guard) this.guard ??= guard(this.toDebug, onUnavailable);
    else onUnavailable?.();
  }

  private type(line: string, write: (input: string) => void): boolean {
    if (this.state !== 'running' && this.state !== 'exited') return false;
    write(`${line}\n`);
    return true;
  }

  private conclude(ending: Ending | undefined): void {
    if (this.state === 'over') return;
    this.children?.close();
    this.connection.program.logEchoes?.flush();
    if (ending) this.reportEnding(ending);
    this.state = 'over';
    this.connection.send('terminated');
    this.over.resolve();
  }

  private reportEnding(ending: Ending): void {
    const worthTelling = ending.cause !== undefined || this.configuration.logging.processExit;
    if (this.state === 'running' && worthTelling) {
      this.connection.send('output', { category: 'console', output: `The program ${describeEnding(ending)}.\n` });
    }
    this.connection.send('exited', { exitCode: ending.exitCode });
  }
}
