// On Windows ICorDebug attaches as a native debugger, and talks to a thread that the runtime keeps for that.
import type { SystemProcess } from '../processes';
import type { DebuggerPort } from '../runtimes';
import { moduleNamed, modulesOf } from './find-runtime';
import { environmentOf } from './process-parameters';
import { processTable, type TableEntry } from './process-table';
import { threadName } from './threads';
import { Access, kernel32, resultOf, withProcess } from './win32';

const helperThread = '.NET Debugger';

let table: TableEntry[] | undefined;

/** A list of processes asks about each in one turn, and only the table of all processes has their threads. */
function threadNamesOf(pid: number): (string | undefined)[] {
  if (!table) queueMicrotask(() => (table = undefined));
  table ??= processTable();
  return table.find((each) => each.pid === pid)?.threadIds.map(threadName) ?? [];
}

export function debuggerPortOf({ pid }: SystemProcess): DebuggerPort {
  const variables = environmentOf(pid);
  const port = (state: DebuggerPort['state'], nature?: string): DebuggerPort => ({
    state,
    nature,
    temporaryFolder: '',
    diagnosticsAddress: `\\\\.\\pipe\\dotnet-diagnostic-${pid}`,
    env: Object.fromEntries(variables ?? []),
  });
  const traits = withProcess(pid, Access.read, (process) => ({
    is32Bit: resultOf(kernel32.IsWow64Process, process) === 1,
    hasDebugger: resultOf(kernel32.CheckRemoteDebuggerPresent, process) === 1,
  }));
  if (!traits) return port('forbidden');
  if (traits.is32Bit) return port('unsupported', 'a 32-bit process');

  const threads = threadNamesOf(pid);
  if (threads.includes(helperThread)) return port(traits.hasDebugger ? 'taken' : 'open');
  const isSuspended =
    variables?.get('DOTNET_DefaultDiagnosticPortSuspend') === '1' && threads.includes('.NET EventPipe');
  if (isSuspended) return port('awaitingResume');
  const modules = modulesOf(pid);
  const isFramework = ['clr.dll', 'mscorwks.dll'].some((name) => moduleNamed(modules, name));
  return isFramework ? port('unsupported', 'a .NET Framework program') : port('absent');
}
