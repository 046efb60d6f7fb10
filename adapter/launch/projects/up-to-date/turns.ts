import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { waitingForBuildNote } from '../../../errors/projects';
import { platform } from '../../../platform';
import type { LaunchContext } from '../../launch-context';
import { folded, namesIn, unlessFailing } from './stamps';

interface Claim {
  pid: number;
  startTime: string | undefined;
  projects: string[];
}

const startTimeOf = (pid: number): string | undefined => platform.processes.find(pid)?.startTime;

/**
 * Waits until no other launch builds one of these projects. Each writes a claim and then looks for others, and withdraws
 * if it finds one. So a claim that a killed adapter has left never has to be taken over.
 */
export async function takeTurn(
  folder: string,
  files: string[],
  { launchers, say }: Pick<LaunchContext, 'launchers' | 'say'>,
): Promise<Disposable & { hasWaited: boolean }> {
  const projects = files.map(folded);
  const own = path.join(folder, `${randomUUID()}.claim`);
  const claim: Claim = { pid: process.pid, startTime: startTimeOf(process.pid), projects };
  const withdraw = (file = own): void => unlessFailing(() => fs.rmSync(file));
  const isRival = (file: string): boolean => {
    // One that is still being written belongs to a launch that has yet to look.
    const other = unlessFailing(() => JSON.parse(fs.readFileSync(file, 'utf8')) as Claim);
    if (!other) return false;
    if (startTimeOf(other.pid) === other.startTime) return other.projects.some((each) => projects.includes(each));
    withdraw(file);
    return false;
  };
  for (let hasWaited = false; ; hasWaited = true) {
    // Where the cache is full or read-only, the build goes on.
    unlessFailing(() => fs.writeFileSync(own, JSON.stringify(claim), { mode: 0o600 }));
    const claims = namesIn(folder).flatMap((name) => (name.endsWith('.claim') ? path.join(folder, name) : []));
    if (!claims.some((file) => file !== own && isRival(file))) return { hasWaited, [Symbol.dispose]: () => withdraw() };
    withdraw();
    if (!hasWaited) say(waitingForBuildNote, 'quiet');
    await launchers.unlessClosing(delay(50 + Math.random() * 100));
  }
}
