import { once } from 'node:events';
import { accessSync, constants as access, mkdtempSync, rmSync, statSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { childProcess } from '../child-processes';
import type { Ending, LauncherTransport } from '../launcher';
import { shipped } from '../shipped';
import { readGauge } from './output-gauge';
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
  return { exitCode: 128 + number, cause: name ?? `signal ${number}` };
}

export const launcher: LauncherTransport = {
  executable,
  spawn(onError) {
    const child = childProcess().spawn(executable, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'], env: {} });
    return child.on('error', onError).stdio[3] as Duplex;
  },
  readGauge,
  async openRendezvous() {
    // Only this user can enter a folder that `mkdtemp` has made.
    const folder = mkdtempSync(path.join(canHoldSocket(tmpdir()) ? path.resolve(tmpdir()) : '/tmp', 'sharpstep-'));
    const address = path.join(folder, 'launcher');
    const server = process.getBuiltinModule('node:net').createServer();
    const channel = new Promise<Duplex>((resolve) => server.once('connection', resolve));
    const close = (): void => {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    };
    await once(server.listen(address), 'listening').catch((error: unknown) => {
      close();
      throw error;
    });
    return { address, channel, close };
  },
  wake(pid) {
    if (isSuspended(pid)) signal(pid, 'SIGCONT');
  },
  endingOf: (how, number) => (how === 'exited' ? { exitCode: number } : endingBySignal(number)),
  endingOfCrash: (seen) => seen,
  endingWithLauncher: endingBySignal(constants.signals.SIGKILL),
  trivialCommand: ['/bin/sh', '-c', 'exit 0'],
};
