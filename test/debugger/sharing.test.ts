import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { initialize } from '../../adapter/client/start-up';
import { afterTest, compile, debug, eventually, isRunning, runtimeEnvironment, start } from '../support';
import { needsGuard } from '../support/aids';
import { leftoversOf, refusalOf } from '../support/launching';
import { isOn } from '../support/platforms';
import { Program } from '../support/program';

const editor = { clientName: 'The editor' };

/** Some clients set their breakpoints before they attach, and so before there is another adapter to hear of them. */
async function join(host: Pick<Program, 'fixture' | 'pid'>, breakAt: string[] = [], clientName = 'The guest') {
  const guest = new Program(host.fixture);
  const adapter = await initialize(guest.client, { clientName, supportsInvalidatedEvent: true });
  await guest.setBreakpoints(breakAt);
  await adapter.start('attach', { processId: host.pid }, () => Promise.resolve());
  return guest;
}

describe('a shared session', () => {
  it("tells a client that joins the state, and each the other's steps, stops and changes", async () => {
    const host = await debug('mcp/Invoice', {
      breakAt: 'price',
      client: { ...editor, supportsInvalidatedEvent: true },
    });
    if (isOn('linux')) {
      const socket = leftoversOf(host.pid).find((name) => name.startsWith('sharpstep-')) ?? '';
      assert.equal(fs.statSync(path.join(os.tmpdir(), socket)).mode & 0o077, 0);
    }
    const guest = await join(host, ['print']);
    const stop = await guest.nextStop();
    assert.deepEqual([guest.pid, guest.marker, stop.hitBreakpointIds], [host.pid, 'price', []]);
    assert.match(stop.description ?? '', /another client: The editor/);
    assert.ok(guest.events('module').some(({ module }) => module.name === 'Invoice.dll'));
    assert.deepEqual(
      guest.events('breakpoint').map(({ breakpoint }) => [breakpoint.id, breakpoint.verified]),
      [[1, true]],
    );

    await guest.stepOver();
    await host.nextStop();
    assert.deepEqual([host.marker, host.events('continued').length, guest.events('continued').length], ['add', 1, 0]);
    await guest.client.request('evaluate', { expression: 'total = 5', frameId: guest.topFrame.id, context: 'repl' });
    await host.waitForEvent('invalidated');
    assert.equal(await host.valueOf('total'), '5');
    assert.match(host.output.console, /^The guest has joined.*\nThe guest steps over\.\nThe guest runs: total = 5\n/m);

    // This replaces the host's breakpoints in the file, and not the guest's.
    await host.setBreakpoints([]);
    assert.deepEqual((await host.continue()).hitBreakpointIds, []);
    assert.deepEqual([(await guest.nextStop()).hitBreakpointIds, guest.marker], [[1], 'print']);

    await guest.client.request('setExceptionBreakpoints', { filters: ['all'] });
    await host.client.request('setExceptionBreakpoints', { filters: [] });
    assert.equal((await host.continue()).reason, 'exception');
    assert.equal(await host.runToEnd(), 3);
    await guest.waitForEvent('terminated');
    assert.deepEqual([guest.events('exited'), guest.output.stdout], [[{ exitCode: 3 }], 'total 6095\n']);
    assert.deepEqual(leftoversOf(host.pid), []);
  });

  it('loses only the breakpoints and filters of a client that leaves or dies', async () => {
    const host = await debug('mcp/Invoice', { breakAt: 'price', when: 'total == 0', client: editor });
    const [leaver, victim] = await Promise.all([join(host, ['add'], 'One'), join(host, ['print'], 'Two')]);
    await victim.client.request('setExceptionBreakpoints', { filters: ['all'] });
    await leaver.client.close();
    victim.client.adapter.kill('SIGKILL');
    await host.waitForOutput('One has left');
    await host.waitForOutput('Two has left');
    assert.equal(await host.valueOf('total'), '0');
    assert.equal(await host.runToEnd(), 3);
    assert.equal(host.events('stopped').length, 1);
  });

  it('outlasts its first client, and ends a launched program with its last', async () => {
    const host = await debug('mcp/Invoice', { breakAt: 'price', client: editor });
    const guest = await join(host, ['print']);
    await guest.nextStop();
    await host.client.close();
    assert.deepEqual(host.client.leftTo, ['The guest']);
    await guest.continue();
    assert.equal(guest.marker, 'print');
    await guest.client.close();
    assert.ok(await eventually(() => !isRunning(Number(host.pid)) && leftoversOf(host.pid).length === 0));
  });

  it('ends for all when one asks for the end of the program', async () => {
    const host = await start('mcp/Parrot');
    await host.waitForOutput('ready');
    const guest = await join(host);
    await guest.waitForOutput('ready');
    await host.client.close({ terminateDebuggee: true });
    await guest.waitForEvent('terminated');
    assert.ok(!isRunning(Number(host.pid)));
  });

  it('can be one that was attached, and leaves no socket when its adapter is killed', async function () {
    needsGuard(this);
    const fixture = await compile('mcp/Parrot');
    const own = spawn('dotnet', [fixture.dll], { env: { ...process.env, ...runtimeEnvironment } });
    afterTest(() => void own.kill());
    await once(own.stdout, 'data');
    const host = await join({ fixture, pid: own.pid }, ['echo'], 'The editor');
    await host.waitForEvent('breakpoint', ({ breakpoint }) => breakpoint.verified);
    own.stdin.write('hello\n');
    await host.nextStop();
    const guest = await join(host);
    await guest.nextStop();
    assert.equal(await guest.valueOf('line'), '"hello"');

    await guest.client.close();
    await host.waitForOutput('The guest has left');
    host.client.adapter.kill('SIGKILL');
    own.stdin.end();
    assert.deepEqual(await once(own, 'close'), [0, null]);
    assert.ok(await eventually(() => leftoversOf(own.pid).length === 0));
  });

  it('is none with "share": false', async () => {
    const host = await debug('mcp/Invoice', { breakAt: 'price', launch: { share: false } });
    const { processes } = await host.client.request('sharpstep/processes', {});
    assert.ok(!processes.some(({ pid }) => pid === host.pid));
    assert.match(await refusalOf('attach', { processId: host.pid }), /already being debugged/);
  });
});
