import { attempt } from '../../errors/failure';
import type { Thread } from '../../target/thread';
import type { AsyncWatch } from '../async/model';
import { asyncMethodOf } from '../async/models';
import { type ComingCatch, unwindingTo } from '../stepping/unwinding';
import type { Call } from './call';
import type { RecordingParts } from './parts';

/** The runtime-async calls that wait at an await. Such a call is resumed in its middle, and not through its start. */
export class SuspendedCalls {
  private readonly watches = new Map<Call, AsyncWatch>();

  constructor(private readonly parts: RecordingParts) {}

  /** For a call that is suspending, at its epilogue. False if it cannot be followed. */
  follow(call: Call, { top }: Thread, onResume: (thread: Thread) => void): boolean {
    const method = top && asyncMethodOf(top);
    const watch = method?.watch(this.parts, undefined, (event, thread) => {
      if (event !== 'resumes') return undefined;
      this.forget((other) => other === call);
      return void onResume(thread);
    });
    if (!watch) return false;
    this.watches.set(call, watch);
    return attempt(() => watch.whileSuspended(top) ?? true) !== undefined;
  }

  /** Those that have no `try` around their await are never resumed for an exception. It ends them where they wait. */
  endedBy(coming: ComingCatch): Call[] {
    const unwinding = this.watches.size > 0 ? attempt(() => unwindingTo(this.parts.target, coming)) : undefined;
    return unwinding ? this.forget((call) => this.watches.get(call)?.isAmong(unwinding.skipped) ?? false) : [];
  }

  /** Gives the calls that it has forgotten. */
  forget(isMeant: (call: Call) => boolean): Call[] {
    const calls = [...this.watches.keys()].filter(isMeant);
    for (const call of calls) {
      this.watches.get(call)?.[Symbol.dispose]();
      this.watches.delete(call);
    }
    return calls;
  }
}
