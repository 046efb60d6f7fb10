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
import type { ControlParts } from '../parts';
import { stepOff } from '../step-off';
import { isPassing } from './turns';

/** Where the runtime has halted it, unless it is already on its way past a breakpoint. */
function placeOf({ process }: Target, { id }: Thread): Address | undefined {
  const registers = attempt(() => process.registersOf(id));
  return registers?.isSingleStepping === false ? registers.instruction : undefined;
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
  pump.freezer.runOnly([], () => {
    for (const { thread, place } of crowd) {
      const isThere = (): boolean => isPassing(target, thread, place);
      attempt(() => stepOff(target, pump, thread, isThere, (stepper) => stepper.stepThrough([], true)));
    }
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
