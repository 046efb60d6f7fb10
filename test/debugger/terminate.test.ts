import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {
  afterTest,
  compile,
  type DebugOptions,
  exitCodes,
  isRunning,
  runtimeEnvironment,
  start,
  temporaryDirectory,
} from '../support';
import { initializedSession, leftoversOf } from '../support/launching';

async function working(options: DebugOptions = {}, ...args: string[]) {
  const file = path.join(temporaryDirectory(), 'journal');
  const launch = { args: [file, ...args], ...options.launch };
  const program = await start('ShuttingDown', { ...options, compile: { aspNet: true }, launch });
  await (options.breakAt === 'work' ? program.nextStop() : program.waitForOutput('working'));
  const terminate = async () => {
    await program.client.request('terminate', {});
    const { exitCode } = await program.waitForEvent('exited');
    assert.deepEqual(await program.client.closed, { code: 0, signal: null });
    assert.deepEqual(leftoversOf(program.pid), []);
    return { exitCode, journal: fs.readFileSync(file, 'utf8'), stops: program.events('stopped').length };
  };
  return { program, terminate };
}

describe('terminate', () => {
  it('lets a running program shut down, with no stop for the exceptions of that', async () => {
    const breakAt = { marker: 'flush', logMessage: 'flushing' };
    const { program, terminate } = await working({ exceptionFilters: ['all', 'user-unhandled'], breakAt });
    assert.deepEqual(await terminate(), { exitCode: 0, journal: 'worked', stops: 0 });
    assert.match(program.output.console, /flushing/);
  });

  it('does so without debugging too', async () => {
    const { terminate } = await working({ launch: { noDebug: true } });
    assert.deepEqual(await terminate(), { exitCode: 0, journal: 'worked', stops: 0 });
  });

  it('does so for a program that was attached to', async () => {
    const file = path.join(temporaryDirectory(), 'journal');
    const { dll } = await compile('ShuttingDown', { aspNet: true });
    const child = spawn('dotnet', [dll, file], { env: { ...process.env, ...runtimeEnvironment } });
    afterTest(() => child.kill('SIGKILL'));
    const exited = once(child, 'exit');
    await once(child.stdout, 'data');
    const { client } = await initializedSession();
    await client.request('attach', { processId: child.pid });
    await client.request('configurationDone', {});
    await client.request('terminate', {});
    assert.deepEqual(await exited, [0, null]);
    assert.equal(fs.readFileSync(file, 'utf8'), 'worked');
  });

  it('kills a stopped program where it stands', async () => {
    const { program, terminate } = await working({ breakAt: 'work' });
    assert.deepEqual(await terminate(), { exitCode: exitCodes.killed, journal: '', stops: 1 });
    assert.equal(program.output.stdout, '');
  });

  it('lets no program pass a breakpoint as it shuts down', async () => {
    const { program, terminate } = await working({ breakAt: 'flush' });
    assert.deepEqual(await terminate(), { exitCode: exitCodes.killed, journal: '', stops: 0 });
    assert.match(program.output.stdout, /stopping/);
    assert.match(program.output.console, /came to a stop \(breakpoint\)/);
  });

  it('kills a program that has not ended after five seconds', async () => {
    const { program, terminate } = await working({}, 'stubborn');
    assert.deepEqual(await terminate(), { exitCode: exitCodes.killed, journal: '', stops: 0 });
    assert.match(program.output.console, /killed as it had not after 5 seconds/);
  });

  it('is cut short by any disconnect', async () => {
    const { program } = await working({}, 'stubborn');
    const terminated = program.client.request('terminate', {});
    await program.waitForOutput('stopping');
    await program.client.request('disconnect', { terminateDebuggee: false });
    await Promise.all([terminated, program.client.closed]);
    assert.ok(!isRunning(Number(program.pid)));
    assert.doesNotMatch(program.output.console, /5 seconds/);
  });
});
