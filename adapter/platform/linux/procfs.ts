/** Other processes, as /proc shows them. A process can end between any two reads, so none of these throws for that. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import type { Lineage, SystemProcess } from '../processes';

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

export const isAsleep = (pid: number, threadId: number): boolean => statFields(pid, `task/${threadId}/stat`)[0] === 'S';

export const isBusy = (pid: number, threadId: number): boolean =>
  /^[RD]/.test(statFields(pid, `task/${threadId}/stat`)[0] ?? '');

/** In clock ticks. Not a number once the thread has ended. */
export function processorTimeOf(pid: number, threadId: number): number {
  const [inProgram, inKernel] = statFields(pid, `task/${threadId}/stat`).slice(11);
  return Number(inProgram) + Number(inKernel);
}

export const signal = (pid: number, name: NodeJS.Signals): void => void unlessUnreadable(() => process.kill(pid, name));

export const isSuspended = (pid: number): boolean => statFields(pid, `task/${pid}/stat`)[0]?.toUpperCase() === 'T';

export const threadName = (pid: number, threadId: number): string | undefined =>
  readText(pid, `task/${threadId}/comm`)?.trimEnd();

/** Whether the thread sleeps inside a handler of SIGSEGV: that signal is then blocked, and unrelated ones are not. */
export function sleepsInFaultHandler(pid: number, threadId: number): boolean {
  if (!readText(pid, `task/${threadId}/wchan`)?.includes('nanosleep')) return false;
  const blocked = BigInt(`0x${/^SigBlk:\s*(\w+)/m.exec(readText(pid, `task/${threadId}/status`) ?? '')?.[1] ?? 0}`);
  const isBlocked = (signal: number): boolean => ((blocked >> BigInt(signal - 1)) & 1n) === 1n;
  return isBlocked(constants.signals.SIGSEGV) && !isBlocked(constants.signals.SIGINT);
}

export function findProcess(pid: number): SystemProcess | undefined {
  const [state, ...fields] = statFields(pid, 'stat');
  // The 22nd field of all, in clock ticks since boot.
  const startTime = fields[18];
  if (startTime === undefined || state === 'Z' || state === 'X') return undefined;
  return { pid, startTime, argv: (readText(pid, 'cmdline') ?? '').replace(/\0$/, '').split('\0') };
}

export const hasDied = (pid: number): boolean => !/^[1-9]/.test(readText(pid, 'statm') ?? '');

const allIds = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger);

export const allProcesses = (): SystemProcess[] => allIds().flatMap((pid) => findProcess(pid) ?? []);

function lineageOf(pid: number): Lineage | undefined {
  const { 1: parent, 2: group, 19: startTime } = statFields(pid, 'stat');
  return startTime === undefined ? undefined : { startTime, parent: Number(parent), group: Number(group) };
}

export const lineages = (): Map<number, () => Lineage | undefined> =>
  new Map(allIds().map((pid) => [pid, () => lineageOf(pid)]));

export const isRunning = ({ pid, startTime }: SystemProcess): boolean => findProcess(pid)?.startTime === startTime;

export function environmentOf(pid: number): ReadonlyMap<string, string> | undefined {
  // Of two with one name, the C library takes the first.
  const entries = readText(pid, 'environ')?.split('\0').reverse();
  return (
    entries && new Map(entries.map((entry) => [entry.split('=', 1)[0] ?? '', entry.slice(entry.indexOf('=') + 1)]))
  );
}

export const memoryMapOf = (pid: number): string => readText(pid, 'maps') ?? '';
/** In bytes. Nothing where there is no limit. */
export const stackLimitOf = (pid: number): number | undefined =>
  Number(/^Max stack size +(\d+)/m.exec(readText(pid, 'limits') ?? '')?.[1]) || undefined;
export const workingFolderOf = (pid: number): string => readLink(pid, 'cwd') ?? '/';
export const executableOf = (pid: number): string | undefined => readLink(pid, 'exe');

export const executableImageOf = (pid: number): Buffer | undefined =>
  unlessUnreadable(() => readFileSync(`/proc/${pid}/exe`));

/** A path as the process sees it, which differs from ours where a service has a private /tmp. */
export const seenFrom = (pid: number, file: string): string => path.join(`/proc/${pid}/root`, file);

export function descriptorsOf(pid: number): [descriptor: number, file: string][] {
  const names = unlessUnreadable(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return names.map((name) => [Number(name), readLink(pid, `fd/${name}`) ?? '']);
}

/** A path by which to open a file that the process has open, even one that has no name any more. */
export function descriptorOf(pid: number, file: string): string | undefined {
  const [only, ...others] = descriptorsOf(pid).filter(([, opened]) => opened === file);
  return only && others.length === 0 ? `/proc/${pid}/fd/${only[0]}` : undefined;
}

export const openFilesOf = (pid: number): string[] => descriptorsOf(pid).flatMap(([, file]) => file || []);
