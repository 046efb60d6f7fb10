import type { Debuggee as ProcessToDebug } from '../cordebug/linux/handshake';
import { asFailure, type Failure, reported } from '../errors/failure';
import { runtimeNewer } from '../errors/installation';
import { notStarted, programEnded } from '../errors/run';
import { RuntimeRefusal } from '../errors/runtime';
import { Roslyn } from '../expressions/roslyn/roslyn';
import type { Target } from '../target/target';
import type { Emit } from './events';
import { Run } from './run';
import type { EngineSettings } from './settings';
import type { Stop } from './stop';

/** The one program of this engine. Requests can come before it is there; each getter says so in words. */
export class Debuggee {
  /** A breakpoint's condition can make it start before the program does. */
  readonly roslyn = new Roslyn(() => this.current?.target.modules.named('System.Private.CoreLib')[0]?.path);
  private current: Run | undefined;
  private readonly waiting: ((run: Run) => void)[] = [];

  constructor(readonly emit: Emit) {}

  get runIfStarted(): Run | undefined {
    return this.current;
  }

  get run(): Run {
    if (!this.current) throw notStarted();
    return this.current;
  }

  get settings(): EngineSettings {
    return this.run.settings;
  }

  get target(): Target {
    return this.run.target;
  }

  get stop(): Stop {
    return this.run.control.stop;
  }

  /** What a request that has thrown is answered with. */
  failureOf(error: unknown): Failure {
    const failure = asFailure(error);
    const isUnexplained = failure.blame === 'sharpstep' || failure instanceof RuntimeRefusal;
    return isUnexplained && this.current?.target.isEndToBlame(error) ? programEnded() : reported(error);
  }

  /** `action` runs before the first callback is taken. */
  onStart(action: (run: Run) => void): void {
    this.waiting.push(action);
  }

  connect(process: ProcessToDebug, settings: EngineSettings): void {
    const run = (this.current = new Run(process, settings, this.emit, this.roslyn));
    const { isNewer, version, newestKnown } = run.target.profile;
    if (isNewer) this.emit({ kind: 'output', source: 'notice', text: `${runtimeNewer(version, newestKnown)}\n` });
    for (const action of this.waiting) action(run);
  }
}
