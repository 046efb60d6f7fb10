import { noManagedFrame, staleTarget, unknownThread } from '../../errors/run-control';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { Stop } from '../control/stop';
import type { EngineState } from '../debuggee/engine-state';
import type { SourceFile, SourceRange } from '../messages/events';
import type { EngineRequest } from '../messages/requests';
import { jumpDestination } from '../stepping/jump';
import type { StepKind } from '../stepping/moves';
import type { StepUnit } from '../stepping/step';
import { StepInTarget } from '../stepping/step-in-target';

interface SteppingApi {
  continue(args: object, request?: EngineRequest): void;
  pause(args: { threadId?: number }): void;
  step(args: { kind: StepKind; unit: StepUnit; threadId?: number; targetId?: number }, request?: EngineRequest): void;
  stepInTargets(args: { frameId: number }): { id: number; label: string }[];
  jumpTargets(
    args: SourceFile & { line: number; column?: number },
    request?: EngineRequest,
  ): { id: number; range: SourceRange }[];
  jump(args: { threadId?: number; targetId: number }): void;
}

/** Things that the client picks from by id, each good for one thread at one stop. */
class Choices<T> {
  private byStop = new WeakMap<Stop, Map<number, { threadId: number; choice: T }>>();
  private lastId = 0;

  offer(stop: Stop, threadId: number, choice: T): number {
    const choices = this.byStop.get(stop) ?? new Map<number, { threadId: number; choice: T }>();
    this.byStop.set(stop, choices.set(++this.lastId, { threadId, choice }));
    return this.lastId;
  }

  forget(): void {
    this.byStop = new WeakMap();
  }

  take(stop: Stop, threadId: number, id: number): T {
    const offered = this.byStop.get(stop)?.get(id);
    if (offered?.threadId !== threadId) throw staleTarget(id);
    return offered.choice;
  }
}

function threadOf(stop: Stop, id = stop.threadId): Thread {
  const thread = stop.target.threads.get(id);
  if (!thread) throw unknownThread(id);
  return thread;
}

function topOf(thread: Thread): Frame {
  if (!thread.top) throw noManagedFrame(thread.id);
  return thread.top;
}

export function steppingApi(state: EngineState): SteppingApi {
  const calls = new Choices<StepInTarget>();
  const destinations = new Choices<IlOffset>();
  const applyEdits = (request?: EngineRequest): void =>
    state.hotReload?.beforeResume(request?.isCancelled ?? (() => false));
  state.onStart((debuggee) =>
    debuggee.join({ moduleEdited: () => [calls, destinations].forEach((each) => each.forget()) }),
  );
  return {
    continue(_, request) {
      const { live: debuggee } = state;
      applyEdits(request);
      // A client that did not notice one stop may continue twice; it has what it asks for.
      if (debuggee.control.kind === 'stopped' || debuggee.control.kind === 'ended') debuggee.stepping.continue();
    },
    pause: ({ threadId }) => state.live.control.pause(threadId),
    step({ kind, unit, threadId, targetId }, request) {
      // A target is a call in the code as it is.
      if (typeof targetId !== 'number') applyEdits(request);
      const { live: debuggee, stop } = state;
      const thread = threadOf(stop, threadId);
      debuggee.control.requireNotStuck(thread);
      const target = typeof targetId === 'number' ? calls.take(stop, thread.id, targetId) : undefined;
      debuggee.stepping.step(kind, unit, thread, target);
    },
    stepInTargets({ frameId }) {
      const { stop } = state.live.control;
      const frame = stop.frame(frameId);
      if (frame?.depth !== 0 || !frame.statement) return [];
      return StepInTarget.allIn(frame).map((call) => ({
        id: calls.offer(stop, frame.threadId, call),
        label: call.label,
      }));
    },
    jumpTargets({ line, column, ...file }, request) {
      applyEdits(request);
      const { live: debuggee, stop } = state;
      const frame = topOf(stop.thread);
      const point = jumpDestination(debuggee, frame, debuggee.sources.served.pathOf(file), line, column);
      return [
        {
          id: destinations.offer(stop, frame.threadId, point.offset),
          range: debuggee.sources.rangeOf(frame.module, point),
        },
      ];
    },
    jump({ threadId, targetId }) {
      const { live: debuggee, stop } = state;
      const thread = threadOf(stop, threadId);
      debuggee.control.requireNotStuck(thread);
      topOf(thread)
        .native()
        .jump(destinations.take(stop, thread.id, targetId));
      debuggee.control.restop(thread, { kind: 'goto' });
    },
  };
}
