import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { DapClient } from '../../adapter/client/dap-client';
import { platform } from '../../adapter/platform';
import { isOn } from './platforms';

const answerMs = 5000;

function systemThreads(pid: number): string[] {
  const { processes } = platform;
  if (isOn('win32')) return processes.threadIdsOf(pid).map((id) => `${id} ${processes.threadName(pid, id)}`);
  return fs.readdirSync(`/proc/${pid}/task`).map((id) => {
    const [name, wait] = ['comm', 'wchan'].map((file) => fs.readFileSync(`/proc/${pid}/task/${id}/${file}`, 'utf8'));
    return `${id} ${name.trim()}: ${wait}`;
  });
}

async function stacks(client: DapClient): Promise<string[]> {
  await client.request('pause', { threadId: 0 });
  const lines = [];
  for (const { id, name } of (await client.request('threads', {})).threads) {
    const { stackFrames } = await client.request('stackTrace', { threadId: id, levels: 6 });
    lines.push(`${id} ${name}: ${stackFrames.map((frame) => `${frame.name}:${frame.line}`).join(' < ')}`);
  }
  return lines;
}

/** What a program is at when a test has waited in vain. A rare race may leave no other trace. */
export async function describeHang(client: DapClient, pid: number): Promise<string> {
  const lines = [];
  try {
    lines.push(...systemThreads(pid).slice(0, 20));
    const silence = delay(answerMs, ['The adapter does not answer.'], { ref: false });
    lines.push(...(await Promise.race([stacks(client), silence])).slice(0, 20));
  } catch (error) {
    lines.push(String(error));
  }
  return ["The program's threads:", ...lines].join('\n  ');
}
