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
function exceptionLines(
  { type, message, stackTrace, source, inner }: ExceptionSummary,
  stack: FrameSummary[] = [],
): string[] {
  const top = stack.find(({ line }) => line !== undefined);
  const thrownAt = stackTrace.find((line) => /:line \d+$/.test(line));
  const isOnStack = top !== undefined && thrownAt?.endsWith(`${top.file}:line ${top.line}`);
  const trace = isOnStack ? [] : stackTrace.slice(0, most.traceLines);
  const at = trace.indexOf(thrownAt ?? '');
  if (source && at >= 0) trace.splice(at + 1, 0, `    > ${source}`);
  const causes = inner.slice(0, most.causes).flatMap((cause) => {
    const [first = '', ...rest] = exceptionLines(cause);
    return [`---> ${first}`, ...rest];
  });
  const more = inner.length > most.causes ? [`---> ${inner.length - most.causes} more`] : [];
  return [[type, message].filter(Boolean).join(': '), ...indented([...trace, ...causes, ...more])];
}

function typeLines(types: Summary['types']): string[] {
  const row = (bytes: string, count: string, name: string): string =>
    `${bytes.padStart(14)}${count.padStart(13)}  ${name}`;
  const rows = types.map(({ name, count, bytes }) => row(bytes.toLocaleString('en'), count.toLocaleString('en'), name));
  return rows.length > 0 ? [row('Bytes', 'Objects', 'Type'), ...rows] : [];
}

const threadName = ({ id, name = `Thread ${id}` }: ThreadSummary): string => name;

export function asText(summary: Summary): string {
  const { program, notes, crash, exception, thread, deadlocks, suspendedCalls, chains, types } = summary;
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
    ...section('Largest types', typeLines(types)),
    ...section('Notes', notes),
  ];
  return `${lines.join('\n')}\n`;
}
