import type { Debuggee } from '../debuggee';

interface ExceptionsApi {
  stoppedOnException(): boolean;
}

export function exceptionsApi(debuggee: Debuggee): ExceptionsApi {
  return { stoppedOnException: () => debuggee.stop.reason.kind === 'exception' };
}
