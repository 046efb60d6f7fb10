import { shipped } from '../shipped';
import { accessSync, constants as access, mkdtempSync, rmSync, statSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import type { Ending, LauncherTransport } from '../launcher';
import { childProcess } from './child-process';
import { isSuspended, signal } from './procfs';

const executable = shipped('native', 'launcher');

/** Leaves room for our part of a socket's path, which the kernel limits to 107 bytes. */
const longestFolder = 80;

function canHoldSocket(folder: string): boolean {
  try {
    accessSync(folder, access.W_OK);
    return statSync(folder).isDirectory() && Buffer.byteLength(folder) <= longestFolder;
  } catch {
    return false;
  }
}

function endingBySignal(number: number): Ending {
  const name = Object.entries(constants.signals).find(([, value]) => value === number)?.[0];
  return { exitCode: 128 + number, signal: name ?? `signal ${number}` };
}

export const launcher: LauncherTransport = {
  executable,
  spawn(onError) {
    const child = childProcess().spawn(executable, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'], env: {} });
    return child.on('error', onError).stdio[3] as Duplex;
  },
  createPrivateAddress() {
    // Only this user can enter a folder that `mkdtemp` has made.
    const folder = mkdtempSync(path.join(canHoldSocket(tmpdir()) ? path.resolve(tmpdir()) : '/tmp', 'sharpstep-'));
    return { address: path.join(folder, 'launcher'), remove: () => rmSync(folder, { recursive: true, force: true }) };
  },
  wake(pid) {
    if (isSuspended(pid)) signal(pid, 'SIGCONT');
  },
  endingBySignal,
  endingWithLauncher: endingBySignal(constants.signals.SIGKILL),
  trivialCommand: ['/bin/sh', '-c', 'exit 0'],
};
