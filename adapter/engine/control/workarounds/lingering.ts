// The runtime keeps a removed breakpoint in the code until no thread is at it, which on a busy line may be never. Threads
// then pass it unreported and at great speed. On .NET 8 and 9 two that do so at once can crash the program
// (turns.ts), and later they see old statics (operand-copies.ts).
// So those that are at it are first stepped off, one at a time.
import { attempt } from '../../../errors/failure';
import type { Address } from '../../../target/memory';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { CallbackPump } from '../callback-pump';
import type { EventHandler } from '../event-handler';
import { whileAllFrozen } from '../frozen-threads';
import type { ControlParts } from '../parts';
import { isPassing } from './turns';

/** A step into a call that blocks is never complete, but the thread has then left. */
const Limit = { turnMs: 20, turns: 100 };

/** Where the runtime has halted it, unless it is already on its way past a breakpoint. */
function placeOf({ process }: Target, { id }: Thread): Address | undefined {
  const registers = attempt(() => process.registersOf(id));
  return registers?.isSingleStepping === false ? registers.instruction : undefined;
}

function stepOff(target: Target, pump: CallbackPump, thread: Thread, place: Address): void {
  using stepper = thread.top?.native().createStepper(thread.native);
  if (!stepper) return;
  const hasLeft = (): boolean =>
    pump.hasEnded || pump.pending.some((events) => events.thread === thread) || !isPassing(target, thread, place);
  try {
    stepper.configure('plain');
    stepper.stepThrough([], true);
    target.setFrozen(thread, false);
    for (let turn = 0; turn < Limit.turns && !hasLeft(); turn++) {
      pump.release();
      pump.take(Limit.turnMs);
      pump.synchronize();
    }
  } finally {
    target.setFrozen(thread, true);
    pump.unblock();
    stepper.deactivate();
  }
}

/** The program is synchronized before and after. What the threads report meanwhile waits in the pump's `pending`. */
export function clearRemovedBreakpoints(target: Target, pump: CallbackPump): void {
  if (!target.profile.assumes('lingeringBreakpoints')) return;
  const halted = [...target.threads.values()].flatMap((thread) => {
    const place = placeOf(target, thread);
    return place === undefined ? [] : { thread, place };
  });
  const crowd = halted.filter((one) => halted.some((other) => other !== one && other.place === one.place));
  if (crowd.length === 0) return;
  whileAllFrozen(target, () => {
    for (const { thread, place } of crowd) attempt(() => stepOff(target, pump, thread, place));
  });
}

/** Does that before the program runs on. During a func-eval the other threads must stay where they are. */
export const lingeringBreakpoints = (
  { target, boundBreakpoints, control }: ControlParts,
  pump: CallbackPump,
): EventHandler => ({
  resuming() {
    if (!boundBreakpoints.mayLinger || control.kind === 'evaluating') return;
    boundBreakpoints.mayLinger = false;
    clearRemovedBreakpoints(target, pump);
  },
});
