import { uptime } from 'node:os';
import type { Frame } from '../../target/frame';
import { methodSignature, writtenMethod } from '../../target/method-names';
import type { Thread } from '../../target/thread';
import type { ModuleParts } from '../modules/parts';
import { threadName } from '../stacks/thread-name';
import type { LogToken } from './log-message';

const deepestLoggedStack = 100;

/** What a `$` token of a logpoint stands for at this hit. */
export function tokenText(name: LogToken, parts: ModuleParts, thread: Thread, frame: Frame, hits: number): string {
  const { target } = parts;
  const nameOf = (any: Frame): string => methodSignature(writtenMethod(target.types, any.method));
  /** The framework's frames between a state machine and its caller are not what anyone asks for. */
  const callers = (limit: number): string[] => {
    const names: string[] = [];
    for (const caller of thread.callersOf(frame)) {
      if (caller.statement && names.push(nameOf(caller)) === limit) break;
    }
    return names;
  };
  switch (name) {
    case 'FILEPOS':
      return frame.statement
        ? `${parts.sources.fileOf(frame.module, frame.statement.document).path}:${frame.statement.line}`
        : frame.module.name;
    case 'FUNCTION':
      return nameOf(frame);
    case 'ADDRESS':
      return `${nameOf(frame)} + IL_${frame.offset.toString(16).padStart(4, '0')}`;
    case 'TID':
      return String(thread.id);
    case 'PID':
      return String(target.host.pid);
    case 'TNAME':
      return threadName(target, thread);
    case 'PNAME':
      return target.host.processName();
    case 'CALLER':
      return callers(1)[0] ?? '[External Code]';
    case 'CALLSTACK':
      return [nameOf(frame), ...callers(deepestLoggedStack)].map((line) => `\n\t${line}`).join('');
    case 'TICK':
      return String(Math.round(uptime() * 1000));
    case 'HITCOUNT':
      return String(hits);
  }
}
