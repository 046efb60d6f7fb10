import path from 'node:path';
import type { Duplex } from 'node:stream';
import { childProcess } from '../child-processes';
import type { LauncherTransport, Rendezvous } from '../launcher';
import { shipped } from '../shipped';
import { endingOf } from './exit-codes';

const executable = shipped('native', 'launcher.exe');
const pollMs = 20;

/** Node cannot keep other users from a pipe of its own, so the launcher makes it. Nobody else knows its name by then. */
function openRendezvous(): Promise<Rendezvous> {
  const address = `sharpstep-${crypto.randomUUID()}`;
  let isWanted = true;
  const channel = new Promise<Duplex>((resolve) => {
    const attempt = (): void => {
      if (!isWanted) return;
      const socket = process.getBuiltinModule('node:net').connect(`\\\\.\\pipe\\${address}`);
      const retry = (): void => void setTimeout(attempt, pollMs);
      socket
        .once('error', retry)
        .once('connect', () => (isWanted ? resolve(socket.off('error', retry)) : socket.destroy()));
    };
    attempt();
  });
  return Promise.resolve({ address, channel, close: () => void (isWanted = false) });
}

export const launcher: LauncherTransport = {
  executable,
  spawn(onError) {
    // `windowsHide` gives it a console of its own, without a window.
    const child = childProcess().spawn(executable, {
      stdio: ['ignore', 'ignore', 'ignore', 'overlapped'],
      windowsHide: true,
    });
    return child.on('error', onError).stdio[3] as Duplex;
  },
  openRendezvous,
  wake: () => undefined,
  endingOf: (_, exitCode) => endingOf(exitCode),
  // Once it has told a debugger of an unhandled exception, the runtime exits with 0.
  endingOfCrash: (seen, exceptionCode) => (seen.exitCode === 0 ? endingOf(exceptionCode) : seen),
  endingWithLauncher: { exitCode: 1, cause: 'the end of its launcher' },
  trivialCommand: [path.join(process.env.SystemRoot ?? '', 'System32', 'cmd.exe'), '/d', '/c', 'exit'],
};
