import type { DebugProtocol } from '@vscode/debugprotocol';
import type { EngineEvent, StopReason } from '../engine/messages/events';
import { stepNotes } from '../errors/stepping';
import { Coordinates } from './coordinates';
import type { Connection } from './feature';

function stoppedBody(
  { breakpointIds }: Connection,
  threadId: number,
  reason: StopReason,
): DebugProtocol.StoppedEvent['body'] & Pick<StopReason, 'isOutsideUserCode'> {
  return {
    // To a client, `Debugger.Break` is the program pausing itself.
    reason: reason.kind === 'break' ? 'pause' : reason.kind,
    description: reason.description,
    text: reason.text,
    hitBreakpointIds: reason.breakpointIds?.flatMap((id) => breakpointIds.of(id) ?? []),
    isOutsideUserCode: reason.isOutsideUserCode,
    threadId,
    allThreadsStopped: true,
  };
}

function sendProgress(connection: Connection, event: Extract<EngineEvent, { kind: 'progress' }>): void {
  if (!connection.client.supportsProgressReporting) return;
  const { id: progressId, title, message, percentage, cancellable } = event;
  if (event.done) connection.send('progressEnd', { progressId, message });
  else
    connection.send(title ? 'progressStart' : 'progressUpdate', {
      progressId,
      title,
      message,
      percentage,
      cancellable,
    });
}

export function sendEngineEvent(connection: Connection, event: EngineEvent): void {
  const coordinates = new Coordinates(connection.client);
  switch (event.kind) {
    case 'stopped':
      connection.program.logEchoes?.flush();
      return connection.send('stopped', stoppedBody(connection, event.threadId, event.reason));
    case 'continued':
      return connection.send('continued', { threadId: event.threadId, allThreadsContinued: true });
    case 'crashing':
      connection.program.crashCode = event.exceptionCode;
      return;
    case 'stepLeft': {
      const description = event.threw ? stepNotes.lost : stepNotes.returned;
      if (event.threw) connection.sendToClient('output', { category: 'console', output: `${description}\n` });
      return connection.send('sharpstep/stepLeft', { description });
    }
    case 'thread':
      return connection.send('thread', { reason: event.change, threadId: event.threadId });
    case 'breakpoint': {
      const id = connection.breakpointIds.of(event.status.id);
      if (id === undefined) return;
      const breakpoint = coordinates.breakpoint({ ...event.status, id });
      return connection.send('breakpoint', { reason: 'changed', breakpoint });
    }
    case 'output': {
      if (event.source === 'trace' && connection.program.logEchoes) return connection.program.logEchoes.add(event.text);
      const { source, line, column } = event.range
        ? coordinates.range(event.range)
        : ({} as Partial<DebugProtocol.StackFrame>);
      return connection.send('output', { category: 'console', output: event.text, source, line, column });
    }
    case 'invalidated':
      if (connection.client.supportsInvalidatedEvent) connection.send('invalidated', { areas: event.areas });
      return;
    case 'module':
      connection.program.onModule?.(event.module.name);
      return connection.send('module', { reason: event.change, module: event.module });
    case 'source':
      return connection.send('loadedSource', { reason: 'new', source: coordinates.source(event.file) });
    case 'changes':
      return connection.send('sharpstep/changes', event.report);
    case 'log':
      return connection.send('sharpstep/log', { level: event.level, message: event.message });
    case 'progress':
      return sendProgress(connection, event);
  }
}
