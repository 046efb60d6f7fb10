import { unknownThread } from '../../errors/run-control';
import { suspendedCalls } from '../async/suspended-calls';
import { WaitDescriptions } from '../async/wait-descriptions';
import type { Stop } from '../control/stop';
import type { EngineState } from '../debuggee/engine-state';
import type { EngineRequest } from '../messages/requests';
import { awaitingRow } from '../stacks/callers';
import { chainsOf } from '../stacks/chains';
import type { FrameView } from '../stacks/frame-views';
import { type BlockedThread, blockedThreads } from '../stacks/locks';
import { SearchProgress } from '../stacks/search-progress';
import { type StackFormat, type StackPage, Stacks } from '../stacks/stacks';
import { threadNamer } from '../stacks/thread-name';

interface Tasks {
  suspendedCalls: number;
  chains: { count: number; isUserCode: boolean; waitsFor?: string; frames: FrameView[] }[];
  blockedThreads: BlockedThread[];
}

interface StacksApi {
  threads(): { id: number; name: string }[];
  stack(args: { threadId: number; start: number; count: number; format: StackFormat }): StackPage;
  tasks(args: { progressId: string; format: StackFormat }, request?: EngineRequest): Tasks;
}

export function stacksApi(state: EngineState): StacksApi {
  let known = new WeakMap<Stop, Stacks>();
  // Symbols can make the user's code of frames that were folded.
  state.onStartOrDump((debuggee) =>
    debuggee.join({
      symbolsChanged: (module) => {
        if (module.pdb && !module.isOptimized) known = new WeakMap();
      },
    }),
  );
  const stacksAt = (stop: Stop): Stacks => {
    const stacks = known.get(stop) ?? new Stacks(state.debuggee, stop);
    known.set(stop, stacks);
    return stacks;
  };

  return {
    threads() {
      const target = state.debuggeeIfStarted?.target;
      const control = state.liveIfStarted?.control;
      if (!target || control?.hasEnded) return [];
      // While the program runs, a wait would be over before anybody read of it.
      const blocked = !control || control.kind === 'stopped' ? blockedThreads(target) : [];
      const waits = new Map(blocked.map(({ threadId, description }) => [threadId, ` (${description})`]));
      const list = (): { id: number; name: string }[] => {
        const nameOf = threadNamer(target);
        return [...target.threads.values()].map((thread) => ({
          id: thread.id,
          name: nameOf(thread) + (waits.get(thread.id) ?? ''),
        }));
      };
      return control ? control.whileSynchronized(list) : list();
    },

    stack({ threadId, start, count, format }) {
      const { stop, target, debuggee } = state;
      const thread = target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      if (thread === stop.thread) debuggee.decompiler.openLocationOf(thread, stop.reason);
      return stacksAt(stop).page(thread, start, count, format);
    },

    tasks({ progressId, format }, request) {
      const { stop, target, debuggee } = state;
      target.host.gaps?.requireHeap();
      using progress = new SearchProgress(progressId, state.emit, request);
      const suspended = suspendedCalls(target, progress.phase(0, 55));
      const calls = suspended.calls.flatMap((call) => awaitingRow(call) ?? []);
      const found = chainsOf(debuggee, calls, progress.phase(55, 80));
      const waits = new WaitDescriptions(target, suspended.waits, progress.phase(80, 90));
      const report = progress.phase(90, 100);
      const chains = found.map(({ rows, count, isUserCode }, index) => {
        report(index / found.length);
        const described = rows.map((row, at) =>
          row.kind === 'awaiting' ? { ...row, waitsFor: waits.of(row.call, at === 0) } : row,
        );
        // Folded, a chain of the framework's own would say nothing at all.
        const frames = stacksAt(stop).framesOf(described, isUserCode ? format : { ...format, unfolded: true });
        const [first] = described;
        return { count, isUserCode, waitsFor: first?.kind === 'awaiting' ? first.waitsFor : undefined, frames };
      });
      return { suspendedCalls: calls.length, chains, blockedThreads: blockedThreads(target) };
    },
  };
}
