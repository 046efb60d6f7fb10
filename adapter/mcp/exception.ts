import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../client/dap-client';
import { cut } from './answer';

export interface ExceptionReport {
  type?: string;
  message?: string;
  /** For an inner one, whose frames are gone from the stack. */
  thrownAt?: string;
  inner?: ExceptionReport[];
  more?: string;
}

const mostExceptions = 8;

export async function readException(client: DapClient, threadId: number): Promise<ExceptionReport> {
  const { exceptionId, description, details } = await client.request('exceptionInfo', { threadId });
  let shown = 0;
  const report = (exception: Dap.ExceptionDetails): ExceptionReport => {
    const { fullTypeName, message = '', stackTrace = '', innerException = [], evaluateName } = exception;
    const isOutermost = shown++ === 0;
    const frames = stackTrace.split('\n').map((line) => line.trim());
    const inner = innerException.flatMap((cause) => (shown < mostExceptions ? [report(cause)] : []));
    const left = innerException.length - inner.length;
    return {
      type: fullTypeName,
      message: cut(message, isOutermost ? 800 : 250),
      thrownAt:
        (!isOutermost && cut(frames.find((line) => /:line \d+$/.test(line)) ?? frames[0] ?? '', 250)) || undefined,
      inner: inner.length > 0 ? inner : undefined,
      more: left > 0 ? `${left} more inner: debug_variables with path ${evaluateName}` : undefined,
    };
  };
  return report(details ?? { fullTypeName: exceptionId, message: description });
}
