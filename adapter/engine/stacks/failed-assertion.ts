// An editor opens the top frame of a stop. For a failed assertion that should be the test's line, not the library's `throw`.
import type { Thread } from '../../target/thread';
import { Overlay } from '../../values/overlay';
import { Exception } from '../exceptions/exception';
import { findFrame } from '../exceptions/throw-site';
import type { RunParts } from '../run-parts';
import { isAssertionFailure } from '../test-frameworks';
import type { Row } from './rows';

/** The rows of a thread that has stopped at an exception, less the frames inside the assertion if one threw it. */
export function* fromAssertion(
  { target, userCode }: RunParts,
  thread: Thread,
  rows: Iterable<Row>,
): Generator<Row, void> {
  const exception = Exception.current(new Overlay(target), thread);
  const isFailure = exception && isAssertionFailure(exception.type);
  const test = isFailure && findFrame(thread, ({ module, definition }) => userCode.isUserMethod(module, definition));
  let isReached = !test;
  for (const row of rows) {
    isReached ||= !!test && row.kind === 'running' && row.frame.depth >= test.depth;
    if (isReached) yield row;
  }
}
