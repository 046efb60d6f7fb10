import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { terminalSilent } from '../../errors/launch';
import { Deferred, within } from '../deferred';
import { isWritableFolder } from '../files';
import { Launcher, launcherPath } from './launcher';
import type { Launchers } from './launchers';

const startSeconds = 30;
/** Leaves room for our part of a socket's path, which the kernel limits to 107 bytes. */
const longestFolder = 80;

/**
 * Has a launcher started in a terminal, and waits for it to call back. The program's own command line never passes through
 * the terminal's shell: it goes over the channel.
 */
export async function launcherInTerminal(
  launchers: Launchers,
  run: (argv: string[]) => Promise<unknown>,
): Promise<Launcher> {
  const usable = Buffer.byteLength(tmpdir()) <= longestFolder && isWritableFolder(tmpdir());
  // Only this user can enter the folder, so nobody else can pose as the launcher and be sent the environment.
  const folder = mkdtempSync(path.join(usable ? path.resolve(tmpdir()) : '/tmp', 'sharpstep-'));
  const socketPath = path.join(folder, 'launcher');
  const connected = new Deferred<Socket>();
  const server = createServer(connected.resolve);
  const close = launchers.whenClosing(() => {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  });
  try {
    await once(server.listen(socketPath), 'listening');
    run([launcherPath, '--terminal', socketPath]).catch(connected.reject);
    const socket = await within(startSeconds, launchers.unlessClosing(connected.promise), () =>
      terminalSilent(startSeconds),
    );
    return launchers.adopt(new Launcher(socket));
  } finally {
    close();
  }
}
