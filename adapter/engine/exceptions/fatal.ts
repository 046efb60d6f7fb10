// The runtime reports a stack overflow and `Environment.FailFast` as unhandled exceptions, with objects that it made at
// start-up and that say nothing of what happened.
import { fateOfStuck } from '../../errors/run-control';
import type { Thread } from '../../target/thread';
import type { Exception } from '../../values/exception';
import type { ExceptionParts } from './parts';

export interface FatalError {
  description: string;
  message: string;
}

const overflow: FatalError = {
  description: 'Stack overflow',
  message: 'Stack overflow: calls are nested too deeply, and the program must end.',
};
const failFast: FatalError = {
  description: 'Environment.FailFast',
  message: 'The program called Environment.FailFast, and must end. Its error output has the reason.',
};
const runtimeFailure: FatalError = {
  description: 'Fatal error',
  message: 'Environment.FailFast or a fatal error in the runtime ends the program. Its error output has the reason.',
};

/** For an exception that was reported as unhandled. One that the program threw itself has a trace. */
export function fatalErrorOf({ top }: Thread, { value, type }: Exception): FatalError | undefined {
  if (!value.findField('_stackTrace')?.isNull) return undefined;
  if (type.fullName === 'System.StackOverflowException') return overflow;
  if (type.fullName !== 'System.ExecutionEngineException') return undefined;
  // .NET 8 has no frame for the call.
  return top?.definition.name.includes('FailFast') ? failFast : runtimeFailure;
}

const ExceptionCode = { managed: 0xe0434352 | 0, stackOverflow: 0xc00000fd | 0 };

/** As Windows knows it. An exception that the processor raised, as for a null reference, has kept its code. */
export function exceptionCodeOf({ value }: Exception, fatal: FatalError | undefined): number | undefined {
  if (fatal) return fatal === overflow ? ExceptionCode.stackOverflow : undefined;
  return value.findField('_xcode')?.number() || ExceptionCode.managed;
}

const overflowCheckMs = 1000;

/**
 * .NET 9 can run out of the small stack on which it handles an overflow, while it tells the debugger. The thread then
 * sleeps for ever, and no stop is possible. A launched program is ended as the runtime would have ended it.
 */
export function watchForStuckOverflow({ target, control, settings, emit }: ExceptionParts): void {
  if (!target.profile.assumes('stuckOverflow')) return;
  const isLaunched = settings.startMethod === 'launch';
  let sightings = 0;
  const timer = setInterval(() => {
    if (control.kind === 'ended') return clearInterval(timer);
    const isStuck = control.kind === 'running' && target.live.isStuckInFault();
    sightings = isStuck ? sightings + 1 : 0;
    if (sightings === 2) {
      const text = `${overflow.message} .NET ${target.profile.version} could not stop for the debugger. ${fateOfStuck(isLaunched)}\n`;
      emit({ kind: 'output', source: 'notice', text });
    }
    if (sightings >= 2 && isLaunched) target.live.abort(sightings - 1);
  }, overflowCheckMs).unref();
}
