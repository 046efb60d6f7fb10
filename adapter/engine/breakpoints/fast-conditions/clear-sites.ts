// A thread that has hit a breakpoint goes on from the instruction under it. If the jump to a filter were written
// meanwhile, it would come to run the middle of that. So such threads are first taken past the site, one at a time.
import { attempt } from '../../../errors/failure';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import type { CallbackPump } from '../../control/callback-pump';
import { stepOff } from '../../control/step-off';
import type { HitFilter } from './hit-filter';

/** A thread that runs the runtime's copy of an instruction is `passing`, and it cannot be told which breakpoint. */
function obstacleOf({ process }: Target, { id }: Thread, filters: HitFilter[]): HitFilter | 'passing' | undefined {
  // Only a thread that is halted in managed code has any. Another will come back to the end of a call.
  const registers = attempt(() => process.registersOf(id));
  if (registers?.isSingleStepping) return 'passing';
  const at = registers?.instruction ?? 0;
  return filters.find(({ site }) => site.start <= at && at < site.start + site.size);
}

/** Tells whether no thread is in the way now. What the threads report meanwhile waits in the pump's `pending`. */
export function clearSites(target: Target, pump: CallbackPump, filters: HitFilter[]): boolean {
  const obstacle = (thread: Thread): ReturnType<typeof obstacleOf> => obstacleOf(target, thread, filters);
  const inTheWay = (): Thread[] => [...target.threads.values()].filter(obstacle);
  const crowd = inTheWay();
  if (crowd.length === 0) return true;
  pump.unblock();
  pump.freezer.runOnly([], () => {
    for (const thread of crowd) {
      const there = obstacle(thread);
      const isThere = (): boolean => obstacle(thread) === there;
      if (there === 'passing') attempt(() => stepOff(target, pump, thread, isThere));
      else if (there) {
        const range = { start: there.offset, end: there.offset + there.site.size };
        attempt(() => stepOff(target, pump, thread, isThere, (stepper) => stepper.stepThroughNative(range)));
      }
    }
  });
  return pump.pending.length === 0 && !pump.hasEnded && inTheWay().length === 0;
}
