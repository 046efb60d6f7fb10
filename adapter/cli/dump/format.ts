import path from 'node:path';
import type { ExceptionSummary, FrameSummary, Summary, ThreadSummary } from './summary';

const most = { traceLines: 12, causes: 10 };

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', heading, ...indented(lines)] : [];

function frameLines({ label, method, file, line, source, locals = {}, times }: FrameSummary): string[] {
  if (label !== undefined) return [label];
  const place = file === undefined ? '' : ` in ${path.win32.basename(file)}:${line}`;
  const details = [
    ...(source ? [`> ${source}`] : []),
    ...Object.entries(locals).map(([name, value]) => `${name} = ${value}`),
  ];
  return [`at ${method}${place}${times ? ` (${times} times)` : ''}`, ...indented(indented(details))];
}

/** An exception's own trace is left out where the thread's stack, which tells more, begins at the same line. */
function exceptionLines({ type, message, stackTrace, inner }: ExceptionSummary, stack: FrameSummary[] = []): string[] {
  const top = stack.find(({ line }) => line !== undefined);
  const thrownAt = stackTrace.find((line) => /:line \d+$/.test(line));
  const isOnStack = top !== undefined && thrownAt?.endsWith(`${top.file}:line ${top.line}`);
  const trace = isOnStack ? [] : stackTrace.slice(0, most.traceLines);
  const causes = inner.slice(0, most.causes).flatMap((cause) => {
    const [first = '', ...rest] = exceptionLines(cause);
    return [`---> ${first}`, ...rest];
  });
  const more = inner.length > most.causes ? [`---> ${inner.length - most.causes} more`] : [];
  return [[type, message].filter(Boolean).join(': '), ...indented([...trace, ...causes, ...more])];
}

const threadName = ({ id, name = `Thread ${id}` }: ThreadSummary): string => name;

export function asText(summary: Summary): string {
  const { program, notes, crash, exception, thread, deadlocks, suspendedCalls, chains } = summary;
  const lines = [
    `${program}: ${crash ?? 'a dump of the running program'}`,
    ...(exception ? exceptionLines(exception, thread.stack) : []),
    ...section(threadName(thread), thread.stack.flatMap(frameLines)),
    ...section(
      'Deadlocked threads',
      deadlocks.flatMap((each) => [
        `${threadName(each)}, on ${each.lockType}`,
        ...indented(each.stack.flatMap(frameLines)),
      ]),
    ),
    ...section(
      `Suspended async calls: ${suspendedCalls}`,
      chains.flatMap(({ count, waitsFor, stack }) => [
        `${count} ${count === 1 ? 'waits' : 'wait'}${waitsFor ? ` for ${waitsFor}` : ''}`,
        ...indented(stack.flatMap(frameLines)),
      ]),
    ),
    ...section('Notes', notes),
  ];
  return `${lines.join('\n')}\n`;
}
