// To pass a breakpoint, a thread single-steps through a copy of the instruction under it, and is then sent back to the
// original code. A thread can be halted at the start of that copy. A detach takes its single step away and leaves it
// there, so that it runs on into garbage. So the breakpoints go first, and the program is left at a moment when no
// thread is passing one.
import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { CallbackPump } from './callback-pump';
import { LateEvents } from './workarounds/late-events';
import { clearRemovedBreakpoints } from './workarounds/lingering';

/** In milliseconds. Each turn that the program runs is twice as long as the last, up to this. */
const longestTurn = 128;

/**
 * Leaves the program running. It is free of us unless a func-eval is stuck in it, during which the library refuses.
 * `exiting` is a thread that must not go on while the debugger is there.
 */
export function detachFrom(target: Target, pump: CallbackPump, exiting: Thread | undefined): void {
  pump.synchronize();
  pump.unblock();
  pump.dismissHandlers();
  disposeAll(pump.pending.splice(0));
  clearRemovedBreakpoints(target, pump);
  const isPassing = ({ id }: Thread): boolean =>
    attempt(() => target.process.registersOf(id).isSingleStepping) ?? false;
  const held = new Set(exiting ? [exiting] : []);
  pump.freezer.hold(held);
  const lateEvents = new LateEvents(target, pump);
  do {
    for (let turn = 2; !pump.hasEnded && [...target.threads.values()].some(isPassing); turn *= 2) {
      disposeAll(pump.pending.splice(0));
      pump.release();
      pump.take(Math.min(turn, longestTurn));
      pump.synchronize();
      pump.unblock();
    }
  } while (lateEvents.flush());
  disposeAll(pump.pending.splice(0));
  held.clear();

  target.forget();
  if (pump.funcEvals.size > 0) return pump.release();
  pump.freezer.apply();
  for (const module of target.modules) module.native.disownEdits();
  target.live.controller.detach();
  pump.hasEnded = true;
}
