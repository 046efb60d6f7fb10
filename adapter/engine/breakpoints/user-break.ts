import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { StopReason } from '../events';
import type { Participant } from '../participant';
import type { EngineSettings } from '../settings';

/** Stops where the program calls `Debugger.Break`. */
export class UserBreak implements Participant {
  private hideNext: boolean;

  constructor(
    settings: EngineSettings,
    private readonly stepping: { isInSteppedStatement(thread: Thread): boolean },
  ) {
    this.hideNext = settings.hideFirstBreak ?? false;
  }

  judge({ calledBreak, thread }: Arrival): StopReason | undefined {
    // Whoever steps over the call has just been stopped on that line, and does not want to be again.
    if (!calledBreak || this.stepping.isInSteppedStatement(thread)) return undefined;
    if (!this.hideNext) return { kind: 'break', description: 'Paused on Debugger.Break()' };
    this.hideNext = false;
    return undefined;
  }
}
