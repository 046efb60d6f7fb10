import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { DapClient } from '../../adapter/client/dap-client';
import { deputyVariable } from '../../adapter/dap/deputy/deputy';
import { platform } from '../../adapter/platform';
import { isAsleep, isBusy, isSuspended, threadIdsOf } from '../../adapter/platform/linux/procfs';
import { processTable } from '../../adapter/platform/windows/process-table';
import { isOn } from './platforms';

/** How long to wait for what should come at once. Only a guard against a hang. */
export const patienceMs = 1000 * Number(process.env.SHARPSTEP_TEST_PATIENCE ?? 60);

/** Polls for what raises no event, and tells whether it came about. */
export async function eventually(condition: () => boolean | Promise<boolean>, limitMs = patienceMs): Promise<boolean> {
  const deadline = Date.now() + limitMs;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await delay(10);
  }
  return true;
}

/** A process as it was seen. Its start time tells it from a later one with the same id. */
export interface SeenProcess {
  pid: number;
  name: string;
  startTime: string;
}

/** A process may end between any two looks at /proc. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function findProcess(pid: number): SeenProcess | undefined {
  const found = platform.processes.find(pid);
  return found && { pid, name: platform.processes.nameOf(pid), startTime: found.startTime };
}

export function isRunning(process: SeenProcess | number): boolean {
  if (typeof process === 'number') return findProcess(process) !== undefined;
  return findProcess(process.pid)?.startTime === process.startTime;
}

function childrenOf(pid: number): SeenProcess[] {
  if (isOn('win32')) {
    // A parent's id may since have passed to another process. A console's host ends with its last client.
    const parent = findProcess(pid);
    if (!parent) return [];
    return processTable()
      .flatMap((entry) => (entry.parentPid === pid && findProcess(entry.pid)) || [])
      .filter(({ name, startTime }) => BigInt(startTime) >= BigInt(parent.startTime) && name !== 'conhost');
  }
  const threads = unlessGone(() => fs.readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads
    .flatMap((id) => unlessGone(() => fs.readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8').match(/\d+/g)) ?? [])
    .flatMap((child) => findProcess(Number(child)) ?? []);
}

/** It is meant to outlive a build, and is below that build's launcher until the launcher has gone. */
const isServerOfBuilds = ({ pid }: SeenProcess): boolean =>
  platform.processes.find(pid)?.argv.includes(`-pipename:${process.env.SharedCompilationId}`) ?? false;

export const descendantsOf = (pid: number): SeenProcess[] =>
  childrenOf(pid)
    .filter((child) => !isServerOfBuilds(child))
    .flatMap((child) => [child, ...descendantsOf(child.pid)]);

/** What leaves an attached program if this adapter is killed: a guard, or on Windows a deputy, which is no descendant. */
export function guardsOf(adapter: number): SeenProcess[] {
  if (!isOn('win32')) return descendantsOf(adapter);
  return processTable()
    .filter(({ pid }) => platform.processes.environmentOf(pid)?.get(deputyVariable) === String(adapter))
    .flatMap(({ pid }) => findProcess(pid) ?? []);
}

/** A process runs on after SIGSTOP until one of its threads has taken the signal. */
export async function freeze(pid: number): Promise<void> {
  process.kill(pid, 'SIGSTOP');
  const runs = (id: number) => isAsleep(pid, id) || isBusy(pid, id);
  assert.ok(await eventually(() => isSuspended(pid) && !threadIdsOf(pid).some(runs)), `Process ${pid} did not freeze.`);
}

export function kill(processes: SeenProcess[]): void {
  for (const { pid } of processes.filter(isRunning)) unlessGone(() => process.kill(pid, 'SIGKILL'));
}

/** Waits for the processes to end by themselves, then kills and names those that did not. */
export async function assertAllEnd(processes: SeenProcess[]): Promise<void> {
  if (await eventually(() => !processes.some(isRunning))) return;
  const left = processes.filter(isRunning);
  kill(left);
  throw new Error(`Left running: ${left.map(({ name, pid }) => `${name} (${pid})`).join(', ')}`);
}

/** The processes have ended already. Their launchers, which report that, follow once the report has been read. */
export async function assertEndedByLaunchers(processes: SeenProcess[]): Promise<void> {
  assert.deepEqual(
    processes.filter((process) => findProcess(process.pid)?.name !== 'launcher' && isRunning(process)),
    [],
  );
  await assertAllEnd(processes);
}

/** Ends when its guard has detached in its place. */
export async function killAdapter({ client }: { client: DapClient }): Promise<void> {
  const guards = guardsOf(Number(client.adapter.pid));
  client.adapter.kill('SIGKILL');
  await assertAllEnd(guards);
}
