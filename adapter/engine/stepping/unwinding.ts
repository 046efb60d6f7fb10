// A resumed runtime-async call has no catch of its own for what it throws: the dispatcher below it on the stack takes the
// exception to whoever awaits the call. No stepper can follow that.
import { disposableList } from '../../cordebug/com';
import type { Frame } from '../../target/frame';
import { handlersOf } from '../../target/instructions';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { Dispatch } from '../async/model';
import { calleeOfStub, dispatchOf, isDispatcher } from '../async/models';
import { type BoundBreakpoints, type BreakpointOwner, siteIn } from '../control/bound-breakpoints';
import type { ThreadEvents, ExceptionNotice } from '../control/thread-events';

/** The handler to which a thread is about to unwind. */
export interface ComingCatch {
  thread: Thread;
  /** Nothing for the stub that puts the exception into the task of a runtime-async call. */
  site: ExceptionNotice['site'];
}

export function comingCatchOf({ thread, exceptions }: ThreadEvents): ComingCatch | undefined {
  const notice = exceptions.find(({ stage }) => stage === 'handlerFound');
  return notice && { thread, site: notice.site };
}

/** Frames further in than this are unwound. For a stub, it is that of the stub's caller. */
export function addressOfCatch(target: Target, { thread, site }: ComingCatch): Address | undefined {
  const callee = site ? undefined : calleeOfStub(target, thread);
  return callee ? thread.addressOfCaller(callee) : site?.stackAddress;
}

export interface Unwinding extends ReturnType<Dispatch['failure']> {
  thread: Thread;
  dispatcher: Frame;
  /** Those that the exception leaves. */
  frames: Frame[];
}

/** If the catch is a dispatcher's. */
export function unwindingTo(target: Target, { thread, site }: ComingCatch): Unwinding | undefined {
  if (!site || !isDispatcher(site)) return undefined;
  const frames: Frame[] = [];
  for (const frame of thread.calls()) {
    if (frame.kind !== 'managed') continue;
    if (frame.stackAddress === site.stackAddress) {
      const failure = dispatchOf(target, frame)?.failure();
      return failure && { ...failure, thread, dispatcher: frame, frames };
    }
    frames.push(frame);
  }
  return undefined;
}

/** Reports the start of each finally block of these frames' methods. */
export function watchFinallyBlocks(
  boundBreakpoints: BoundBreakpoints,
  frames: Frame[],
  owner: BreakpointOwner,
): Disposable {
  return disposableList(
    frames.flatMap(({ module, definition }) =>
      handlersOf(module, definition)
        .filter(({ kind }) => kind === 'finally')
        .map(({ handlerStart }) => boundBreakpoints.bind(siteIn(module, definition, handlerStart), owner)),
    ),
  );
}
