import { unknownThread } from '../../errors/run';
import { suspendedCalls } from '../async/suspended-calls';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';
import type { Stop } from '../stop';
import { awaitingRow } from './callers';
import { chainsOf } from './chains';
import type { FrameView } from './frame-views';
import { type BlockedThread, blockedThreads } from './locks';
import { SearchProgress } from './search-progress';
import { type StackFormat, type StackPage, Stacks } from './stacks';
import { threadName } from './thread-name';

interface Tasks {
  suspendedCalls: number;
  chains: { count: number; isUserCode: boolean; frames: FrameView[] }[];
  blockedThreads: BlockedThread[];
}

interface StacksApi {
  threads(): { id: number; name: string }[];
  stack(args: { threadId: number; start: number; count: number; format: StackFormat }): StackPage;
  tasks(args: { progressId: string; format: StackFormat }, context?: CallContext): Tasks;
}

export function stacksApi(debuggee: Debuggee): StacksApi {
  let known = new WeakMap<Stop, Stacks>();
  // Symbols can make the user's code of frames that were folded.
  debuggee.onStart((run) =>
    run.join({
      symbolsChanged: (module) => {
        if (module.pdb && !module.isOptimized) known = new WeakMap();
      },
    }),
  );
  const stacksAt = (stop: Stop): Stacks => {
    const stacks = known.get(stop) ?? new Stacks(debuggee.run, stop);
    known.set(stop, stacks);
    return stacks;
  };

  return {
    threads() {
      const run = debuggee.runIfStarted;
      if (!run || run.control.kind === 'ended') return [];
      const { target, control } = run;
      // While the program runs, a wait would be over before anybody read of it.
      const blocked = control.kind === 'stopped' ? blockedThreads(target) : [];
      return control.whileHeld(() =>
        [...target.threads.values()].map((thread) => {
          const wait = blocked.find(({ threadId }) => threadId === thread.id);
          return { id: thread.id, name: threadName(target, thread) + (wait ? ` (${wait.description})` : '') };
        }),
      );
    },

    stack({ threadId, start, count, format }) {
      const { stop, target, run } = debuggee;
      const thread = target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      if (thread === stop.thread) run.decompiler.openLocationOf(stop);
      return stacksAt(stop).page(thread, start, count, format);
    },

    tasks({ progressId, format }, context) {
      const { stop, target, run } = debuggee;
      using progress = new SearchProgress(progressId, debuggee.emit, context);
      const calls = suspendedCalls(target, progress.phase(0, 60)).flatMap((call) => awaitingRow(call) ?? []);
      const found = chainsOf(run, calls, progress.phase(60, 90));
      const report = progress.phase(90, 100);
      const chains = found.map(({ rows, count, isUserCode }, index) => {
        report(index / found.length);
        // Folded, a chain of the framework's own would say nothing at all.
        const frames = stacksAt(stop).framesOf(rows, isUserCode ? format : { ...format, unfolded: true });
        return { count, isUserCode, frames };
      });
      return { suspendedCalls: calls.length, chains, blockedThreads: blockedThreads(target) };
    },
  };
}
