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
  const rendezvous = await platform.launcher.openRendezvous();
  const close = launchers.whenClosing(() => rendezvous.close());
  try {
    const refused = new Deferred<never>();
    run([platform.launcher.executable, '--terminal', rendezvous.address]).catch(refused.reject);
    const connected = launchers.unlessClosing(Promise.race([rendezvous.channel, refused.promise]));
    return launchers.adopt(new Launcher(await within(startSeconds, connected, () => terminalSilent(startSeconds))));
  } finally {
    close();
  }
}
