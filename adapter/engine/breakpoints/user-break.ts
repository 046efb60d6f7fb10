import type { Thread } from '../../target/thread';
import type { Arrival } from '../arrival';
import type { StopReason } from '../events';
import type { Participant } from '../participant';

/** Stops where the program calls `Debugger.Break`. */
export class UserBreak implements Participant {
  constructor(private readonly stepping: { isInSteppedStatement(thread: Thread): boolean }) {}

  judge({ calledBreak, thread }: Arrival): StopReason | undefined {
    // Whoever steps over the call has just been stopped on that line, and does not want to be again.
    if (!calledBreak || this.stepping.isInSteppedStatement(thread)) return undefined;
    return { kind: 'break', description: 'Paused on Debugger.Break()' };
  }
}
