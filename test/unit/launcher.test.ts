import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { Deferred } from '../../adapter/launch/deferred';
import { changeEnvironment } from '../../adapter/launch/environment';
import { Launcher } from '../../adapter/launch/launcher/launcher';
import { afterTest, eventually, isRunning } from '../support';
import { shipped } from '../support/shipped-parts';

describe('the launcher', () => {
  it('loses no output and no exit code to orders that come after its process has ended', async () => {
    const file = shipped('native', 'launcher');
    const child = spawn(file, { stdio: ['ignore', 'ignore', 'ignore', 'overlapped'], windowsHide: true });
    afterTest(() => child.kill('SIGKILL'));
    const launcher = new Launcher(child.stdio[3] as Duplex);
    let output = '';
    const argv = [
      process.execPath,
      '-e',
      'process.stdin.once("data", (word) => process.stdout.write(word, () => process.exit(4)))',
    ];
    const command = { argv, cwd: '/', env: changeEnvironment(process.env), holdRuntime: false, endDescendants: false };
    const pid = await launcher.launch(command, (_stream, text) => (output += text));

    const caughtUp = new Deferred();
    launcher.holdOutputUntil(caughtUp.promise);
    launcher.write('last\n');
    // No turn of the event loop comes between, so nothing is read before the orders are sent.
    while (isRunning(pid));
    for (let order = 0; order < 10_000; order++) launcher.go();
    caughtUp.resolve();

    assert.deepEqual(await launcher.ended, { exitCode: 4 });
    assert.equal(output, 'last\n');
    assert.ok(await eventually(() => !isRunning(Number(child.pid))));
  });
});
