import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Processes, SystemProcess } from '../processes';
import { comesFromThisUser } from './connections';
import { stackFloor } from './memory';
import { argumentsOf, environmentOf } from './process-parameters';
import { processTable } from './process-table';
import { isAsleep, processorTimeOf, threadIdsOf, threadName } from './threads';
import { Access, kernel32, kernel32Exports, resultOf, withHandle, withProcess } from './win32';

const stillActive = 259;
const shutdownEvent = 6;
export const longestPath = 32_768;

/** Nothing once it has ended. Its id stays taken for as long as anybody has a handle to it. */
export function startTimeOf(pid: number): string | undefined {
  return withProcess(pid, Access.query, (process) => {
    if (resultOf(kernel32.GetExitCodeProcess, process) !== stillActive) return undefined;
    const [created, unused] = [new BigUint64Array(1), new BigUint64Array(1)];
    kernel32.GetProcessTimes(process, created, unused, unused, unused);
    return String(created[0]);
  });
}

export function executableOf(pid: number): string | undefined {
  return withProcess(pid, Access.query, (process) => {
    const [name, length] = [Buffer.alloc(2 * longestPath), Uint32Array.of(longestPath)];
    if (!kernel32.QueryFullProcessImageNameW(process, 0, name, length)) return undefined;
    return name.toString('utf16le', 0, 2 * (length[0] ?? 0));
  });
}

/** Even its start time is hidden if it belongs to another user. It is then known only to exist. */
function hiddenProcess(pid: number): SystemProcess | undefined {
  const isHidden = withProcess(pid, Access.query, () => false) ?? threadIdsOf(pid).length > 0;
  return isHidden ? { pid, startTime: '0', argv: [] } : undefined;
}

function visibleProcess(pid: number): SystemProcess | undefined {
  const startTime = startTimeOf(pid);
  if (startTime === undefined) return undefined;
  const argv = argumentsOf(pid);
  return { pid, startTime, argv: argv.length > 0 ? argv : [executableOf(pid) ?? ''] };
}

/**
 * As the system does at a shutdown, this runs the console's control handlers on a new thread. To send Ctrl+C instead
 * would reach every process on that console. The routine has the same address in all processes.
 */
function askToEnd(pid: number): void {
  const routine = kernel32Exports.addressOf('CtrlRoutine');
  withProcess(pid, Access.createThread, (process) =>
    withHandle(kernel32.CreateRemoteThread(process, 0, 0, routine, shutdownEvent, 0, 0), () => undefined),
  );
}

export const processes: Processes = {
  all: () => processTable().flatMap(({ pid }) => visibleProcess(pid) ?? []),
  lineages: () =>
    new Map(processTable().map(({ pid, parentPid: parent, startTime }) => [pid, () => ({ startTime, parent })])),
  reusesIds: true,
  find: (pid) => visibleProcess(pid) ?? hiddenProcess(pid),
  isRunning: ({ pid, startTime }) => (startTimeOf(pid) ?? hiddenProcess(pid)?.startTime) === startTime,
  hasDied: (pid) => startTimeOf(pid) === undefined,
  nameOf: (pid) => path.parse(executableOf(pid) ?? '').name,
  environmentOf,
  executableImageOf(pid) {
    try {
      return readFileSync(executableOf(pid) ?? '');
    } catch {
      return undefined;
    }
  },
  askToEnd,
  kill: (pid) => void process.kill(pid),
  mainThreadOf: (pid) => threadIdsOf(pid)[0] ?? 0,
  threadIdsOf,
  processorTimeOf: (_, threadId) => processorTimeOf(threadId),
  isAsleep: (_, threadId) => isAsleep(threadId),
  threadName: (_, threadId) => threadName(threadId),
  stackFloor,
  comesFromThisUser,
  // The whole command line may have 32,767.
  longestArgument: 30_000,
};
