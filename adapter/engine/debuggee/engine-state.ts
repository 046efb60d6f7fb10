import { asFailure, type Failure, reported } from '../../errors/failure';
import { runtimeNewer } from '../../errors/installation';
import { notStarted, programEnded } from '../../errors/run-control';
import { RuntimeRefusal } from '../../errors/runtime';
import { Roslyn } from '../../expressions/roslyn/roslyn';
import type { RuntimeEndpoint } from '../../platform/runtimes';
import type { Target } from '../../target/target';
import type { Stop } from '../control/stop';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import { Debuggee } from './debuggee';

/** The one program of this engine. Requests can come before it is there; each getter says so in words. */
export class EngineState {
  /** A breakpoint's condition can make it start before the program does. */
  readonly roslyn = new Roslyn(() => this.current?.target.modules.named('System.Private.CoreLib')[0]?.path);
  private current: Debuggee | undefined;
  private readonly waiting: ((debuggee: Debuggee) => void)[] = [];

  constructor(readonly emit: Emit) {}

  get debuggeeIfStarted(): Debuggee | undefined {
    return this.current;
  }

  get debuggee(): Debuggee {
    if (!this.current) throw notStarted();
    return this.current;
  }

  get target(): Target {
    return this.debuggee.target;
  }

  get stop(): Stop {
    return this.debuggee.control.stop;
  }

  /** What a request that has thrown is answered with. */
  failureOf(error: unknown): Failure {
    const failure = asFailure(error);
    const isUnexplained = failure.blame === 'sharpstep' || failure instanceof RuntimeRefusal;
    return isUnexplained && this.current?.target.host.isEndToBlame(error) ? programEnded() : reported(error);
  }

  /** `action` runs before the first callback is taken. */
  onStart(action: (debuggee: Debuggee) => void): void {
    this.waiting.push(action);
  }

  connect(process: RuntimeEndpoint, settings: EngineSettings): void {
    const debuggee = (this.current = new Debuggee(process, settings, this.emit, this.roslyn));
    const { isNewer, version, newestKnown } = debuggee.target.profile;
    if (isNewer) this.emit({ kind: 'output', source: 'notice', text: `${runtimeNewer(version, newestKnown)}\n` });
    for (const action of this.waiting) action(debuggee);
  }
}
