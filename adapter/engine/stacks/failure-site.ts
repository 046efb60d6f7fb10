// An editor opens the first frame of a stop that has source. For a failure that should be the user's line, and not the
// `throw` of a library that happens to have symbols.
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { Exception } from '../../values/exception';
import { Overlay } from '../../values/overlay';
import { isFinished } from '../async/models';
import type { ModuleParts } from '../modules/parts';
import { isAssertionFailure } from '../modules/test-frameworks';
import type { Row } from './rows';

const assertionCode =
  /^System\.Diagnostics\.(Debug|DebugProvider|Trace|Trace(Internal|Listener)|DefaultTraceListener)\b/;

/** Whether it lies between a failed `Debug.Assert` and its break. */
export const reportsAssertion = ({ definition }: Frame): boolean => assertionCode.test(definition.owner.fullName);

function failureSite({ target, userCode, settings }: ModuleParts, thread: Thread): Frame | undefined {
  const isUsers = (frame: Frame): boolean =>
    userCode.isUserMethod(frame.module, frame.definition) && !isFinished(frame);
  const isAsserter = (frame: Frame): boolean =>
    !reportsAssertion(frame) && userCode.admitsSteps(frame.module, frame.definition);
  const user = settings.justMyCode ? thread.findFrame(isUsers) : undefined;
  if (thread.top && reportsAssertion(thread.top)) return user ?? thread.findFrame(isAsserter);
  if (!user || thread.hasMethodWithin(user.depth - 1, (module) => module.pdb !== undefined)) return user;
  const exception = Exception.current(new Overlay(target), thread);
  return exception && isAssertionFailure(exception.type) ? user : undefined;
}

/** The rows of a thread that has stopped at an exception or a failed assertion, less those inside such a library. */
export function* fromFailureSite(parts: ModuleParts, thread: Thread, rows: Iterable<Row>): Generator<Row, void> {
  const site = failureSite(parts, thread);
  let isReached = !site;
  for (const row of rows) {
    isReached ||= !!site && row.kind === 'running' && row.frame.depth >= site.depth;
    if (isReached) yield row;
  }
}
