import type { Thread } from '../../target/thread';
import type { EventHandler } from '../control/event-handler';
import type { ThreadEvents } from '../control/thread-events';
import type { StopReason } from '../messages/events';

/** Stops where the program calls `Debugger.Break`. */
export class UserBreak implements EventHandler {
  constructor(private readonly stepping: { isInSteppedStatement(thread: Thread): boolean }) {}

  stopReasonFor({ calledBreak, thread }: ThreadEvents): StopReason | undefined {
    // Whoever steps over the call has just been stopped on that line, and does not want to be again.
    if (!calledBreak || this.stepping.isInSteppedStatement(thread)) return undefined;
    return { kind: 'break', description: 'Paused on Debugger.Break()' };
  }
}
