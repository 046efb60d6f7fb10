/** Other processes, as /proc shows them. A process can end between any two reads, so none of these throws for that. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';

export interface SystemProcess {
  pid: number;
  /** In clock ticks since boot. It tells the process from a later one with its id. */
  startTime: string;
  argv: string[];
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const readText = (pid: number, name: string): string | undefined =>
  unlessUnreadable(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
const readLink = (pid: number, name: string): string | undefined =>
  unlessUnreadable(() => readlinkSync(`/proc/${pid}/${name}`));

/** From the state, the third field, on. The second is the name, which can hold spaces and brackets. */
function statFields(pid: number, name: string): string[] {
  const stat = readText(pid, name) ?? '';
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

export const threadIdsOf = (pid: number): number[] =>
  (unlessUnreadable(() => readdirSync(`/proc/${pid}/task`)) ?? []).map(Number);

/** Whether the thread waits for something, rather than runs or waits for its turn to. */
export const isAsleep = (pid: number, threadId: number): boolean => statFields(pid, `task/${threadId}/stat`)[0] === 'S';

/** Whether the thread runs, or waits only for its turn or for the disk. */
export const isBusy = (pid: number, threadId: number): boolean =>
  /^[RD]/.test(statFields(pid, `task/${threadId}/stat`)[0] ?? '');

/** In clock ticks. Not a number once the thread has ended. */
export function processorTimeOf(pid: number, threadId: number): number {
  const [inProgram, inKernel] = statFields(pid, `task/${threadId}/stat`).slice(11);
  return Number(inProgram) + Number(inKernel);
}

export const signal = (pid: number, name: NodeJS.Signals): void => void unlessUnreadable(() => process.kill(pid, name));

/** Whether a signal such as SIGSTOP, or a native debugger, has stopped it. */
export const isFrozen = (pid: number): boolean => statFields(pid, `task/${pid}/stat`)[0]?.toUpperCase() === 'T';

const nameOf = (pid: number, threadId: number): string | undefined => readText(pid, `task/${threadId}/comm`)?.trimEnd();

export const isFinalizerThread = (pid: number, threadId: number): boolean => nameOf(pid, threadId) === '.NET Finalizer';
export const isDebuggerThread = (pid: number, threadId: number): boolean => nameOf(pid, threadId) === '.NET Debugger';

/** Whether the thread sleeps inside a handler of SIGSEGV: that signal is then blocked, and unrelated ones are not. */
export function sleepsInFaultHandler(pid: number, threadId: number): boolean {
  if (!readText(pid, `task/${threadId}/wchan`)?.includes('nanosleep')) return false;
  const blocked = BigInt(`0x${/^SigBlk:\s*(\w+)/m.exec(readText(pid, `task/${threadId}/status`) ?? '')?.[1] ?? 0}`);
  const isBlocked = (signal: number): boolean => ((blocked >> BigInt(signal - 1)) & 1n) === 1n;
  return isBlocked(constants.signals.SIGSEGV) && !isBlocked(constants.signals.SIGINT);
}

/** Nothing if it has ended, even if its parent has yet to notice. */
export function findProcess(pid: number): SystemProcess | undefined {
  const [state, ...fields] = statFields(pid, 'stat');
  // The 22nd field of all.
  const startTime = fields[18];
  if (startTime === undefined || state === 'Z' || state === 'X') return undefined;
  return { pid, startTime, argv: (readText(pid, 'cmdline') ?? '').replace(/\0$/, '').split('\0') };
}

/** Whether its memory is gone, which comes before all else that shows its end. */
export const hasDied = (pid: number): boolean => !/^[1-9]/.test(readText(pid, 'statm') ?? '');

export function allProcesses(): SystemProcess[] {
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (findProcess(Number(name)) ?? []) : []));
}

export const isRunning = ({ pid, startTime }: SystemProcess): boolean => findProcess(pid)?.startTime === startTime;

/** The variables that it started with, each ended by a NUL. Nothing if this user may not look into the process. */
export const environmentBlockOf = (pid: number): string | undefined => readText(pid, 'environ');
export const memoryMapOf = (pid: number): string => readText(pid, 'maps') ?? '';
/** In bytes. Nothing where there is no limit. */
export const stackLimitOf = (pid: number): number | undefined =>
  Number(/^Max stack size +(\d+)/m.exec(readText(pid, 'limits') ?? '')?.[1]) || undefined;
export const workingFolderOf = (pid: number): string => readLink(pid, 'cwd') ?? '/';
export const executableOf = (pid: number): string | undefined => readLink(pid, 'exe');

/** Its executable's bytes, even if the file has been replaced since. */
export const executableImageOf = (pid: number): Buffer | undefined =>
  unlessUnreadable(() => readFileSync(`/proc/${pid}/exe`));

/** A path as the process sees it, which differs from ours where a service has a private /tmp. */
export const seenFrom = (pid: number, file: string): string => path.join(`/proc/${pid}/root`, file);

export function openFilesOf(pid: number): string[] {
  const descriptors = unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.flatMap((descriptor) => readLink(pid, `fd/${descriptor}`) ?? []);
}

/** The names of the files that a runtime makes in its temporary folder. */
export function runtimeFilesOf({ pid, startTime }: SystemProcess): Record<'pipeIn' | 'pipeOut' | 'socket', string> {
  const key = `${pid}-${startTime}`;
  return {
    pipeIn: `clr-debug-pipe-${key}-in`,
    pipeOut: `clr-debug-pipe-${key}-out`,
    socket: `dotnet-diagnostic-${key}-socket`,
  };
}
