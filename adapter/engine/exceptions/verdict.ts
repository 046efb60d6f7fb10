import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { type Exception, summary } from '../../values/exception';
import type { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import { noException } from '../../errors/exceptions';
import type { StopReason } from '../messages/events';
import type { ModuleParts } from '../modules/parts';
import { detailsOf, type ExceptionDetails, messageOf } from './details';
import type { FatalError } from './fatal';
import { withCauses } from './summary';

export const descriptions = {
  always: 'Exception thrown',
  userUnhandled: 'Exception not handled by your code',
  unhandled: 'Unhandled exception',
};
export type BreakMode = keyof typeof descriptions;

export interface ExceptionInfo {
  breakMode: BreakMode | 'never';
  description: string | undefined;
  details: ExceptionDetails;
}

/** Why a thread was stopped. */
export interface Verdict {
  reason: StopReason;
  mode: BreakMode;
  /** As it was found at the stop, before the user could change any variable. */
  message?: string;
  /** For a failure that is no exception of the runtime's, such as a failed assertion. */
  details?: ExceptionDetails;
  /** The exception, where the thread is not throwing it. */
  find?: (overlay: Overlay) => Exception | undefined;
}

export function verdictOnException(target: Target, exception: Exception, mode: BreakMode, fatal?: FatalError): Verdict {
  const message = fatal?.message ?? messageOf(target, exception, exception.thrower);
  const text = summary(exception.typeName, message);
  return { mode, message, reason: { kind: 'exception', description: fatal?.description ?? descriptions[mode], text } };
}

/** `name` stands where the type of an exception would. */
export function verdictOnFailure(name: string, message: string, mode: BreakMode): Verdict {
  const details = { typeName: name, fullTypeName: name, message, innerException: [] };
  return { mode, details, reason: { kind: 'exception', description: name, text: summary(name, message) } };
}

export function infoOn(
  parts: ModuleParts,
  thread: Thread,
  verdict: Verdict | undefined,
  exception: Exception | undefined,
): ExceptionInfo {
  if (verdict?.details)
    return { breakMode: verdict.mode, description: verdict.details.message, details: verdict.details };
  if (!exception) throw noException(thread.id);
  const found = detailsOf(parts, exception, verdict && !verdict.find ? thread : undefined);
  const details = { ...found, message: verdict?.message ?? found.message };
  const { description, stackTrace } = withCauses(details);
  return { breakMode: verdict?.mode ?? 'never', description, details: { ...details, stackTrace } };
}

/** `$exception`, if the frame's thread has one. */
export function exceptionVariable(
  { threadId }: Frame,
  overlay: Overlay,
  find: (overlay: Overlay, thread: Thread) => Exception | undefined,
): Variable[] {
  const thread = overlay.target.threads.get(threadId);
  const exception = thread && find(overlay, thread);
  return exception ? [{ name: '$exception', value: exception.value }] : [];
}
