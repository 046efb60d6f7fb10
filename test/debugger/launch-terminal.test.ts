import assert from 'node:assert/strict';
import { debug, exitCodes, isRunning, start } from '../support';
import { leftoversOf } from '../support/launching';
import { Terminal } from '../support/terminal';

describe('a program in a terminal', () => {
  it('reads lines and keys, stops at a breakpoint, and handles Ctrl+C itself', async () => {
    const terminal = new Terminal();
    const program = await start('Launched', { ...terminal.options({ args: ['key'] }), breakAt: 'key-read' });
    assert.equal(terminal.request?.kind, 'integrated');
    await terminal.shows('redirected: False');
    terminal.type('Ada\r');
    await terminal.shows('hello Ada');
    terminal.type('x');
    await program.nextStop();
    assert.equal((await program.locals()).key, "120 'x'");
    await program.resume();
    await terminal.shows('key x');
    await terminal.pressControlC(program.pid);
    await terminal.shows('interrupted');
    assert.deepEqual(program.events('exited'), []);
  });

  it('ends on a Ctrl+C that it does not handle', async () => {
    const terminal = new Terminal();
    const program = await start('Launched', terminal.options({ args: ['tick'] }));
    await terminal.shows('ticking');
    await terminal.pressControlC(program.pid);
    assert.equal(await program.runToEnd(), exitCodes.interrupted);
  });

  it('ends with its terminal, and leaves nothing', async () => {
    const terminal = new Terminal();
    const program = await debug('Launched', { ...terminal.options({ args: ['tick'] }), breakAt: 'tick' });
    terminal.close();
    await program.waitForEvent('terminated');
    assert.ok(!isRunning(Number(program.pid)));
    assert.deepEqual(leftoversOf(program.pid), []);
  });

  it("gets the terminal's variables, and arguments that no shell has seen", async () => {
    const terminal = new Terminal();
    const keys = { console: undefined, externalConsole: true, args: ['$HOME; *'] };
    assert.equal(await (await start('Launched', terminal.options(keys))).runToEnd(), 0);
    assert.equal(terminal.request?.kind, 'external');
    await terminal.shows('"args":["$HOME; *"]');
    await terminal.shows('"FROM_TERMINAL":"yes"');
  });

  it('fails the launch when the editor refuses the terminal', async () => {
    await assert.rejects(start('Launched', { ...new Terminal().options({}), adapter: {} }), /runInTerminal/);
  });

  it('falls back to the debug console in an editor that has no terminal', async () => {
    const program = await debug('Launched', { launch: { console: 'integratedTerminal', args: ['exit', '0'] } });
    assert.match(program.output.console, /offers no terminal/);
    assert.equal(program.output.stderr, 'leaving\n');
  });
});
