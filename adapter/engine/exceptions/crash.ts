import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { Exception } from '../../values/exception';
import { Overlay } from '../../values/overlay';
import type { Variable } from '../../values/variables';
import type { StopReason } from '../messages/events';
import type { ModuleParts } from '../modules/parts';
import { fatalErrorOf } from './fatal';
import * as verdicts from './verdict';

/** The exceptions in a dump: the one that ended the program, and those that its threads were handling. */
export class Crash {
  private found: { thread: Thread; verdict: verdicts.Verdict } | undefined;

  constructor(private readonly parts: ModuleParts) {}

  /** `cause` is the system's word for the crash. `thread` is the one to show, which is another if that one was native. */
  endedBy(cause: string, thread: Thread, isItsOwn: boolean): StopReason {
    const message = `The program was ended by ${cause} on ${isItsOwn ? 'this thread' : 'a thread without managed code'}.`;
    const ofException = isItsOwn ? this.verdictOn(thread, 'unhandled') : undefined;
    this.found = { thread, verdict: ofException ?? verdicts.verdictOnFailure('Crash', message, 'unhandled') };
    return this.found.verdict.reason;
  }

  /** For a dump that was saved at a stop for an exception, which had this description. */
  stoppedAt(thread: Thread, description: string | undefined): StopReason | undefined {
    const mode = (['always', 'userUnhandled'] as const).find((each) => verdicts.descriptions[each] === description);
    const verdict = this.verdictOn(thread, mode ?? 'unhandled');
    this.found = verdict && { thread, verdict };
    return verdict?.reason;
  }

  info(thread: Thread): verdicts.ExceptionInfo {
    const verdict = thread === this.found?.thread ? this.found.verdict : undefined;
    const exception = Exception.current(new Overlay(this.parts.target), thread);
    const whole = (): verdicts.ExceptionInfo => verdicts.infoOn(this.parts, thread, verdict, exception);
    if (!exception || !verdict) return whole();
    // A triage dump has the type of the exception, and not all that it refers to.
    const { mode: breakMode, message } = verdict;
    const details = { typeName: exception.typeName, fullTypeName: exception.typeName, message, innerException: [] };
    return attempt(whole) ?? { breakMode, description: message, details };
  }

  pseudoVariables(frame: Frame, overlay: Overlay): Variable[] {
    return verdicts.exceptionVariable(frame, overlay, (...args) => Exception.current(...args));
  }

  private verdictOn(thread: Thread, mode: verdicts.BreakMode): verdicts.Verdict | undefined {
    const { target } = this.parts;
    const exception = Exception.current(new Overlay(target), thread);
    return exception && verdicts.verdictOnException(target, exception, mode, fatalErrorOf(thread, exception));
  }
}
