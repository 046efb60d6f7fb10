// A runtime never notices that its debugger has died. It stays stopped, or stops at its next breakpoint, thread or
// module, for good, and no other debugger can attach. So a second process stands by, with the same pipes open, to detach.
import { closeSync, constants, openSync } from 'node:fs';
import path from 'node:path';
import { RuntimeProfile } from '../../../runtime/profile';
import type { Guard } from '../../aids';
import { childProcess } from '../../child-processes';
import type { RuntimeEndpoint } from '../../runtimes';
import { runtimeFilesOf, sharingSocketOf } from '../debugger-port';
import { findRuntime } from '../find-runtime';
import { findProcess } from '../procfs';
import { majorVersionIn } from '../runtime-version';

export function postGuard({ pid, temporaryFolder }: RuntimeEndpoint, onUnknownRuntime?: () => void): Guard | undefined {
  const pipes: number[] = [];
  try {
    const target = findProcess(pid);
    if (!target) return undefined;
    if (!new RuntimeProfile(majorVersionIn(findRuntime(pid).libraryFolder)).assumes('transport'))
      return void onUnknownRuntime?.();
    const { pipeIn, pipeOut } = runtimeFilesOf(target);
    pipes.push(openSync(path.join(temporaryFolder, pipeIn), constants.O_WRONLY | constants.O_NONBLOCK));
    pipes.push(openSync(path.join(temporaryFolder, pipeOut), constants.O_RDONLY | constants.O_NONBLOCK));
    const guard = childProcess().spawn(
      process.execPath,
      [
        path.join(__dirname, 'guard.js'),
        String(pid),
        target.startTime,
        path.join(temporaryFolder, sharingSocketOf(target)),
      ],
      {
        // Its input ends when this process does, however that comes about.
        stdio: ['pipe', 'ignore', 'ignore', ...pipes],
        detached: true,
        cwd: '/',
      },
    );
    guard.on('error', (error) => console.error(error));
    guard.stdin?.on('error', () => undefined);
    return { dismiss: () => void guard.kill('SIGKILL'), standDown: () => void guard.stdin?.write('\n') };
  } catch {
    // The program has ended meanwhile.
    return undefined;
  } finally {
    for (const pipe of pipes) closeSync(pipe);
  }
}
