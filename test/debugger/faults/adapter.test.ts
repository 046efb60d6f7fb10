import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  compile,
  debug,
  eventually,
  freeze,
  isOn,
  isRunning,
  needsAid,
  needsGuard,
  needsToEndOverflows,
  type Program,
  skipOn,
  start,
  temporaryDirectory,
} from '../../support';
import { leftoversOf } from '../../support/launching';
import { assertAllEnd, descendantsOf, guardsOf, kill } from '../../support/processes';
import { Terminal } from '../../support/terminal';
import { attachTo, runUndebugged } from '../../support/undebugged';
import { buildSaboteur } from './saboteur';

async function killAdapter({ client }: Program): Promise<void> {
  client.adapter.kill('SIGKILL');
  await client.closed;
}

async function assertGone({ pid }: Program): Promise<void> {
  assert.ok(await eventually(() => !isRunning(Number(pid)) && leftoversOf(pid).length === 0));
}

describe('a launched program whose adapter is killed', () => {
  it('ends in the middle of a call, though frozen, and leaves nothing', async () => {
    const program = await debug('faults/Faults', { breakAt: 'before', launch: { args: ['Spin'] } });
    const started = descendantsOf(Number(program.client.adapter.pid));
    const call = assert.rejects(program.evaluate('Spin()', { context: 'repl' }));
    await program.waitForOutput('spinning');
    if (isOn('linux')) await freeze(Number(program.pid));
    await Promise.all([killAdapter(program), call, assertGone(program), assertAllEnd(started)]);
  });

  it('gives its terminal back with echo on', async function () {
    skipOn(this, 'win32', "its shells set the console's modes at each prompt");
    const terminal = new Terminal((launcher) => `${launcher}; stty -a`);
    const program = await start('faults/Faults', terminal.options({ args: ['Key'] }));
    await terminal.shows('press a key');
    await killAdapter(program);
    await terminal.shows(' echo ');
    await terminal.shows(' icanon ');
    await assertGone(program);
  });
});

describe('a program that Ctrl+Z has stopped in its terminal', () => {
  it('is reported as frozen, and ends with the session', async function () {
    needsAid(this, 'signals');
    const terminal = new Terminal((launcher) => `set -m; ${launcher}; echo back in the shell; read line`);
    const program = await start('faults/Faults', terminal.options({ args: ['Key'] }));
    await terminal.shows('press a key');
    terminal.type('\x1a');
    await terminal.shows('back in the shell');
    await program.waitForOutput('frozen by a signal');
    await program.client.request('disconnect', {});
    await assertGone(program);
  });
});

describe('an attached program', () => {
  const runBeating = async () => runUndebugged((await compile('faults/Faults')).dll, ['Beat']);

  async function attach(processId: number, env = {}): Promise<Program> {
    const program = await attachTo(processId, await compile('faults/Faults'), 'beat', env);
    await program.nextStop();
    return program;
  }

  it('runs on when its adapter is killed, whatever that was at, and can be attached to again', async function () {
    needsGuard(this);
    const { pid, assertBeats, shows } = await runBeating();
    const moments: ((program: Program) => Promise<unknown>)[] = [
      () => Promise.resolve(),
      async (program) => {
        await program.setBreakpoints({ marker: 'beat', condition: 'seen < 0' });
        await program.resume();
        await assertBeats();
      },
      ({ client, threadId }) => client.request('stepOut', { threadId }),
      async (program) => {
        program.evaluate('Nap()', { context: 'repl' }).catch(() => undefined);
        assert.ok(await shows('napping'));
      },
    ];
    for (const reach of moments) {
      const program = await attach(pid);
      const guards = guardsOf(Number(program.client.adapter.pid));
      await reach(program);
      // VS Code ends an adapter on Windows with all its descendants.
      if (isOn('win32')) kill(descendantsOf(Number(program.client.adapter.pid)));
      await killAdapter(program);
      await assertAllEnd(guards);
      await assertBeats();
    }
    assert.equal((await attach(pid)).marker, 'beat');
  });

  it('runs on when its adapter is killed as it sends a message', async function () {
    needsAid(this, 'guard');
    const { pid, assertBeats } = await runBeating();
    const sign = path.join(temporaryDirectory(), 'now');
    const program = await attach(pid, { LD_PRELOAD: buildSaboteur(), SABOTAGE_SELF_ONCE: sign });
    const guards = descendantsOf(Number(program.client.adapter.pid));
    fs.writeFileSync(sign, '');
    await assert.rejects(program.resume(), /SIGKILL/);
    await assertAllEnd(guards);
    await assertBeats();
  });

  it('is detached from although a call is stuck in it', async function () {
    needsGuard(this);
    const { pid, assertBeats, shows, input } = await runBeating();
    const program = await attach(pid);
    const call = assert.rejects(program.evaluate('Listen()', { context: 'repl' }), /could not be aborted/);
    assert.ok(await shows('listening'));
    const guards = guardsOf(Number(program.client.adapter.pid));
    await program.end();
    await call;
    input.write('x');
    await assertAllEnd(guards);
    await assertBeats();
  });

  it('is not ended when it overflows its stack, even if the runtime then hangs', async function () {
    needsToEndOverflows(this);
    const fixture = await compile('faults/Faults');
    const { pid } = await runUndebugged(fixture.dll, ['OverflowOnceDebugged']);
    const program = await attachTo(pid, fixture, []);
    const hasStopped = () => program.events('stopped').length > 0;
    assert.ok(
      await eventually(() => hasStopped() || /leaves it to you/.test(program.output.console)),
      JSON.stringify(program.log.slice(-4)),
    );
    assert.equal(await eventually(() => !isRunning(pid), hasStopped() ? 0 : 3000), false);
    await program.client.request('terminate', {});
    assert.ok(await eventually(() => !isRunning(pid)));
  });

  it('that is frozen at a disconnect is let go when it thaws', async function () {
    needsAid(this, 'guard');
    const { pid, assertBeats } = await runBeating();
    const program = await attach(pid);
    await freeze(pid);
    await program.client.request('disconnect', {});
    await program.client.closed;
    assert.match(program.output.console, /detached from as soon as/);
    process.kill(pid, 'SIGCONT');
    await assertBeats();
  });
});
