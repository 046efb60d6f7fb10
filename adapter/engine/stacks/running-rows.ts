// A thread's frames, less those that the compiler added to what the user wrote.
import type { Frame, StackEntry } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { AsyncMethod } from '../async/model';
import { asyncMethodOf, isFinished } from '../async/models';
import type { UserCode } from '../modules/user-code';
import type { Row } from './rows';

/** The entry point that the compiler makes to wait for an async `Main`. */
function waitsForMain({ definition }: Frame, { declared }: AsyncMethod): boolean {
  return definition.name === '<Main>' && definition.owner === declared.owner;
}

/**
 * An exception can be found to have left the user's code inside a library's catch. The frames it has left then show
 * where.
 */
function* callsSinceThrow(thread: Thread, userCode: UserCode): Generator<StackEntry, void> {
  for (let depth = 0, entry; (entry = thread.frame(depth)); depth++) {
    if (entry.kind === 'managed' && userCode.isShown(entry.module, entry.definition) && !isFinished(entry)) {
      return yield* thread.calls(depth);
    }
    yield entry;
  }
}

export function* runningRows(
  thread: Thread,
  userCode: UserCode,
  { isPlaced, isAtException }: { isPlaced: boolean; isAtException: boolean },
): Generator<Row, void> {
  let above: AsyncMethod | undefined;
  for (const frame of isAtException ? callsSinceThrow(thread, userCode) : thread.calls()) {
    if (frame.kind === 'emitted') {
      yield frame;
      continue;
    }
    if (above && (above.includes(frame) || waitsForMain(frame, above))) continue;
    above = asyncMethodOf(frame);
    const isTop = frame.depth === 0;
    if (!isTop && userCode.isHidden(frame.module, frame.definition)) continue;
    yield { kind: 'running', frame, isFinished: isFinished(frame), isStopLocation: isTop && isPlaced };
  }
}
