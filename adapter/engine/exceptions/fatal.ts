// The runtime reports a stack overflow and `Environment.FailFast` as unhandled exceptions, with objects that it made at
// start-up and that say nothing of what happened.
import { attempt } from '../../errors/failure';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import type { Overlay } from '../../values/overlay';
import { variablesOf } from '../../values/variables';
import type { Exception } from './exception';

export interface FatalError {
  description: string;
  message: string;
}

const longestReason = 10_000;

const isFailFast = ({ definition }: Frame): boolean =>
  definition.name.includes('FailFast') && definition.owner.fullName === 'System.Environment';

function failFastReason(overlay: Overlay, thread: Thread): string | undefined {
  for (const frame of thread.frames()) {
    if (!isFailFast(frame)) break;
    const reason = attempt(() => {
      const message = variablesOf(overlay, frame).find(({ name }) => name === 'message')?.value;
      return message?.isNull === false ? message.text(longestReason) : undefined;
    });
    if (reason) return reason;
  }
  return undefined;
}

/** For an exception that was reported as unhandled. One that the program threw itself has a trace. */
export function fatalErrorOf(overlay: Overlay, thread: Thread, exception: Exception): FatalError | undefined {
  if (exception.value.findField('_stackTrace')?.isNull === false) return undefined;
  if (exception.type.fullName === 'System.StackOverflowException') {
    return {
      description: 'Stack overflow',
      message: 'Stack overflow: calls are nested too deeply, and the program must end.',
    };
  }
  if (exception.type.fullName !== 'System.ExecutionEngineException') return undefined;
  const reason = failFastReason(overlay, thread);
  return {
    description: 'Environment.FailFast',
    message: `Environment.FailFast or a fatal error in the runtime ends the program${reason ? `: ${reason}` : '. Its error output has the reason.'}`,
  };
}
