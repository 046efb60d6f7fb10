import type { CorStepper } from '../../cordebug/stepper';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { CallbackPump } from './callback-pump';

/** A step into a call that blocks is never complete, but the thread has then left. */
const Limit = { turnMs: 20, turns: 100 };

/**
 * Lets this thread run alone until it has something to report or `isThere` no more. `step` sees to
 * it that this is soon, and without one the thread just runs. The program is synchronized before and after.
 */
export function stepOff(
  target: Target,
  pump: CallbackPump,
  thread: Thread,
  isThere: () => boolean,
  step?: (stepper: CorStepper) => void,
): void {
  using stepper = step && thread.top && target.createStepper(thread, thread.top);
  if (step && !stepper) return;
  const hasLeft = (): boolean => pump.hasEnded || pump.pending.some((events) => events.thread === thread) || !isThere();
  try {
    if (stepper) {
      stepper.configure('plain');
      step(stepper);
    }
    pump.freezer.runOnly([thread], () => {
      for (let turn = 0; turn < Limit.turns && !hasLeft(); turn++) {
        pump.release();
        pump.take(Limit.turnMs);
        pump.synchronize();
      }
    });
  } finally {
    pump.unblock();
    stepper?.deactivate();
  }
}
