import { unknownThread } from '../../errors/run';
import { methodSignature, writtenMethod } from '../../target/method-names';
import type { Debuggee } from '../debuggee';
import type { SourceRange } from '../events';
import { threadName } from './thread-name';

export interface FrameView {
  id: number;
  name: string;
  range?: SourceRange;
}

interface StacksApi {
  threads(): { id: number; name: string }[];
  /** `total` is known only once the stack has been walked to its end. */
  stack(args: { threadId: number; start: number; count: number }): { frames: FrameView[]; total?: number };
}

export function stacksApi(debuggee: Debuggee): StacksApi {
  return {
    threads() {
      const run = debuggee.runIfStarted;
      if (!run || run.control.kind === 'ended') return [];
      const { target } = run;
      return run.control.whileHeld(() =>
        [...target.threads.values()].map((thread) => ({ id: thread.id, name: threadName(target, thread) })),
      );
    },
    stack({ threadId, start, count }) {
      const { stop, target, run } = debuggee;
      const thread = target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      const frames: FrameView[] = [];
      for (const frame of thread.stack(start)) {
        if (frames.length === count) return { frames };
        if (frame.kind === 'emitted') {
          frames.push({ id: stop.register(), name: frame.name });
          continue;
        }
        const range = frame.statement && run.sources.rangeOf(frame.module, frame.statement);
        frames.push({ id: stop.idOf(frame), name: methodSignature(writtenMethod(target.types, frame.method)), range });
      }
      return { frames, total: frames.length > 0 || start === 0 ? start + frames.length : undefined };
    },
  };
}
