import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { terminalSilent } from '../../errors/launch';
import { platform } from '../../platform';
import { Deferred, within } from '../deferred';
import { Launcher } from './launcher';
import type { Launchers } from './launchers';

const startSeconds = 30;

/**
 * Has a launcher started in a terminal, and waits for it to call back. The program's own command line never passes through
 * the terminal's shell: it goes over the channel.
 */
export async function launcherInTerminal(
  launchers: Launchers,
  run: (argv: string[]) => Promise<unknown>,
): Promise<Launcher> {
  // Nobody else may pose as the launcher, and be sent the environment.
  const { address, remove } = platform.launcher.createPrivateAddress();
  const connected = new Deferred<Socket>();
  const server = createServer(connected.resolve);
  const close = launchers.whenClosing(() => {
    server.close();
    remove();
  });
  try {
    await once(server.listen(address), 'listening');
    run([platform.launcher.executable, '--terminal', address]).catch(connected.reject);
    const socket = await within(startSeconds, launchers.unlessClosing(connected.promise), () =>
      terminalSilent(startSeconds),
    );
    return launchers.adopt(new Launcher(socket));
  } finally {
    close();
  }
}
