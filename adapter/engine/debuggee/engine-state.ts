import { asFailure, type Failure, reported } from '../../errors/failure';
import { runtimeNewer } from '../../errors/installation';
import { needsLiveProgram, notStarted, programEnded } from '../../errors/run-control';
import { RuntimeRefusal } from '../../errors/runtime';
import { Roslyn } from '../../expressions/roslyn/roslyn';
import type { RuntimeEndpoint } from '../../platform/runtimes';
import type { Target } from '../../target/target';
import type { Stop } from '../control/stop';
import type { HotReload } from '../hot-reload/hot-reload';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import { Debuggee } from './debuggee';
import type { DumpedProgram } from './dumped-program';

/** The one program of this engine. Requests can come before it is there; each getter says so in words. */
export class EngineState {
  /** A breakpoint's condition can make it start before the program does. It never runs on a runtime that a dump names. */
  readonly roslyn = new Roslyn(() => this.liveIfStarted?.target.modules.named('System.Private.CoreLib')[0]?.path);
  /** From the moment that one is asked for. */
  isForDump = false;
  /** Present from the end of a project's build, unless edits are not to reach it. */
  hotReload: HotReload | undefined;
  liveIfStarted: Debuggee | undefined;
  dumpIfOpen: DumpedProgram | undefined;
  private readonly waiting: ((debuggee: Debuggee | DumpedProgram) => void)[] = [];
  private readonly forgetting: ((clientId: number) => void)[] = [];

  constructor(readonly emit: Emit) {}

  get debuggeeIfStarted(): Debuggee | DumpedProgram | undefined {
    return this.liveIfStarted ?? this.dumpIfOpen;
  }

  /** For what a dump can answer too. */
  get debuggee(): Debuggee | DumpedProgram {
    if (!this.debuggeeIfStarted) throw notStarted();
    return this.debuggeeIfStarted;
  }

  /** For what runs or changes the program. */
  get live(): Debuggee {
    if (!this.liveIfStarted) throw this.isForDump ? needsLiveProgram() : notStarted();
    return this.liveIfStarted;
  }

  get target(): Target {
    return this.debuggee.target;
  }

  get stop(): Stop {
    const { debuggee } = this;
    return debuggee instanceof Debuggee ? debuggee.control.stop : debuggee.stop;
  }

  /** What a request that has thrown is answered with. */
  failureOf(error: unknown): Failure {
    const failure = asFailure(error);
    const isUnexplained = failure.blame === 'sharpstep' || failure instanceof RuntimeRefusal;
    return isUnexplained && this.liveIfStarted?.target.host.isEndToBlame(error) ? programEnded() : reported(error);
  }

  /** `action` runs for a live program, before the first callback is taken. */
  onStart(action: (debuggee: Debuggee) => void): void {
    this.waiting.push((debuggee) => debuggee instanceof Debuggee && action(debuggee));
  }

  /** The same, and for a dump before its modules are announced. */
  onStartOrDump(action: (debuggee: Debuggee | DumpedProgram) => void): void {
    this.waiting.push(action);
  }

  onClientGone(action: (clientId: number) => void): void {
    this.forgetting.push(action);
  }

  forgetClient(clientId: number): void {
    for (const action of this.forgetting) action(clientId);
  }

  connect(process: RuntimeEndpoint, settings: EngineSettings): void {
    this.begin((this.liveIfStarted = new Debuggee(process, settings, this.emit, this.roslyn)));
  }

  async openDump(file: string, settings: EngineSettings): Promise<DumpedProgram> {
    this.isForDump = true;
    try {
      const { DumpedProgram } = await import('./dumped-program');
      this.begin((this.dumpIfOpen = await DumpedProgram.open(file, settings, this.emit, this.roslyn)));
      return this.dumpIfOpen;
    } finally {
      this.isForDump = this.dumpIfOpen !== undefined;
    }
  }

  private begin(debuggee: Debuggee | DumpedProgram): void {
    const { isNewer, version, newestKnown } = debuggee.target.profile;
    if (isNewer) this.emit({ kind: 'output', source: 'notice', text: `${runtimeNewer(version, newestKnown)}\n` });
    for (const action of this.waiting) action(debuggee);
  }
}
