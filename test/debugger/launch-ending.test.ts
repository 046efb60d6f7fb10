import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  afterTest,
  compile,
  debug,
  eventually,
  exitCodes,
  isOn,
  isRunning,
  type Program,
  skipOn,
  start,
  temporaryDirectory,
} from '../support';
import { initializedSession, leftoversOf } from '../support/launching';

async function childOf(program: Program): Promise<number> {
  const pid = Number(/child (\d+)/.exec(await program.waitForOutput(/child \d+\n/))?.[1]);
  afterTest(() => isRunning(pid) && process.kill(pid));
  return pid;
}

describe('the end of a launched program', () => {
  it('reports the real exit code', async () => {
    const program = await debug('Launched', { launch: { args: ['exit', '42'] } });
    assert.equal(await program.runToEnd(), 42);
    assert.match(program.output.console, /exited with code 42/);
    assert.deepEqual(leftoversOf(program.pid), []);
  });

  it('tells that it was killed, even at a stop', async () => {
    const program = await debug('Launched', { breakAt: 'entry' });
    process.kill(Number(program.pid), 'SIGKILL');
    assert.equal((await program.waitForEvent('exited')).exitCode, exitCodes.killed);
    assert.match(program.output.console, isOn('win32') ? /exited with code 1/ : /SIGKILL/);
    assert.deepEqual(leftoversOf(program.pid), []);
  });

  const endings: Record<string, (program: Program) => unknown> = {
    disconnect: ({ client }) => client.request('disconnect', {}),
    'a restart': ({ client }) => client.request('disconnect', { restart: true }),
    terminate: ({ client }) => client.request('terminate', {}),
    'a closed stdin': ({ client }) => client.adapter.stdin.end(),
    SIGTERM: ({ client }) => client.adapter.kill('SIGTERM'),
    SIGINT: ({ client }) => client.adapter.kill('SIGINT'),
  };
  for (const [name, end] of Object.entries(endings)) {
    it(`comes with ${name}, which ends the adapter too and leaves nothing`, async function () {
      if (name.startsWith('SIG')) skipOn(this, 'win32', 'it has no signals');
      const program = await debug('Launched', { breakAt: 'tick', launch: { args: ['tick'] } });
      if (isOn('linux')) assert.notDeepEqual(leftoversOf(program.pid), []);
      await end(program);
      assert.deepEqual(await program.client.closed, { code: 0, signal: null });
      assert.ok(!isRunning(Number(program.pid)));
      assert.deepEqual(leftoversOf(program.pid), []);
    });
  }

  it('comes when the adapter is killed outright', async () => {
    const program = await start('Launched', { launch: { args: ['tick'] } });
    await program.waitForOutput('ticking');
    program.client.adapter.kill('SIGKILL');
    assert.ok(await eventually(() => !isRunning(Number(program.pid)) && leftoversOf(program.pid).length === 0));
  });

  it('leaves nothing of a program that still waits for configurationDone', async () => {
    const session = await initializedSession();
    await session.client.request('launch', { program: (await compile('Launched')).dll });
    await session.client.request('disconnect', {});
    assert.ok(!isRunning(Number(session.pid)));
    assert.deepEqual(leftoversOf(session.pid), []);
    assert.equal(session.output.stdout, '');
  });

  it('is reported although a child keeps its streams open, and spares that child', async () => {
    const program = await debug('Launched', { launch: { args: ['child'] } });
    assert.equal(await program.runToEnd(), 0);
    assert.ok(isRunning(await childOf(program)));
  });

  it('takes its children along with terminateChildProcesses', async () => {
    const program = await start('Launched', { launch: { args: ['child', 'wait'], terminateChildProcesses: true } });
    const child = await childOf(program);
    await program.client.request('terminate', {});
    assert.ok(!isRunning(child));
  });

  it('takes them along when the adapter is killed, too', async () => {
    const program = await start('Launched', { launch: { args: ['child', 'wait'], terminateChildProcesses: true } });
    const child = await childOf(program);
    program.client.adapter.kill('SIGKILL');
    assert.ok(await eventually(() => !isRunning(child)));
  });

  it('frees its files for the next build before the adapter has ended', async () => {
    const folder = temporaryDirectory();
    fs.cpSync((await compile('Launched')).directory, folder, { recursive: true });
    const launch = { program: path.join(folder, 'Launched.dll'), args: ['exit', '0'] };
    const program = await debug('Launched', { breakAt: 'entry', launch });
    assert.equal(await program.valueOf('args.Count(each => each != "")'), '2');
    assert.equal(await program.runToEnd(), 0);
    for (const name of ['Launched.dll', 'Launched.pdb']) {
      fs.writeFileSync(path.join(folder, name), 'rebuilt');
      fs.rmSync(path.join(folder, name));
    }
  });

  it('comes by itself to a program that is left before it has started', async () => {
    const session = await initializedSession();
    await session.client.request('launch', { program: (await compile('Launched')).dll, args: ['exit', '0'] });
    await session.client.request('disconnect', { terminateDebuggee: false });
    await session.client.closed;
    assert.ok(await eventually(() => !isRunning(Number(session.pid))));
  });

  it('does not come with a disconnect that asks to leave it running', async () => {
    const file = path.join(temporaryDirectory(), 'ticks');
    const program = await debug('Launched', { breakAt: 'tick', launch: { args: ['tick', file] } });
    await program.client.request('disconnect', { terminateDebuggee: false });
    await program.client.closed;
    afterTest(() => process.kill(Number(program.pid), 'SIGKILL'));
    assert.ok(await eventually(() => fs.existsSync(file) && Number(fs.readFileSync(file, 'utf8')) > 3));
  });
});
