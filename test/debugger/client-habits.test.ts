// What editors really send, where that differs from a tidy reading of the protocol.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { frame, MessageReader } from '../../adapter/wire/framing';
import { afterTest, compile, debug, eventually, isOn, isRunning, Program, start } from '../support';
import { leftoversOf } from '../support/launching';

/** A client whose messages are sent exactly as written, and which sees the adapter's in their order. */
async function scripted(firstSeq: number) {
  const program = new Program(await compile('Clients'));
  const { stdin, stdout } = program.client.adapter;
  const received: (Dap.Response & Dap.Event)[] = [];
  const reader = new MessageReader();
  stdout.on('data', (chunk) => received.push(...(reader.read(chunk) as Iterable<Dap.Response & Dap.Event>)));
  let next = firstSeq;
  const send = async (command: string, rest: object = {}) => {
    const seq = next++;
    stdin.write(frame({ seq, type: 'request', command, ...rest }));
    const answer = () => received.find(({ request_seq }) => request_seq === seq);
    await eventually(() => answer() !== undefined);
    assert.ok(answer()?.success, `${command}: ${answer()?.message}`);
    return answer()?.body;
  };
  return { program, received, send };
}

async function assertEndsCleanly(program: Program): Promise<void> {
  const { signal } = await program.client.closed;
  // On Windows each signal is a kill, which no process can handle.
  if (isOn('linux')) assert.equal(signal, null);
  assert.ok(!isRunning(Number(program.pid)));
  assert.deepEqual(leftoversOf(program.pid), []);
}

describe('VS Code', () => {
  const client = { clientID: 'vscode', supportsRunInTerminalRequest: true };

  it('asks for the top frame and then the next nineteen, and sends SIGTERM right after its disconnect', async () => {
    const program = await debug('Clients', { client, breakAt: 'deep' });
    const pages = [program.topFrame, ...(await program.stack({ startFrame: 1, levels: 19 }))];
    assert.deepEqual(pages, (await program.stack()).slice(0, 20));
    assert.equal(new Set(pages.map(({ id }) => id)).size, 20);

    await program.client.request('disconnect', { restart: false });
    program.client.adapter.kill('SIGTERM');
    await assertEndsCleanly(program);
  });

  it("tells only the id of its terminal's shell", async () => {
    let shellProcessId: number | undefined;
    const runInTerminal = ({ args, cwd }: Dap.RunInTerminalRequestArguments) => {
      const [command, ...script] = isOn('win32') ? ['cmd', '/d', '/k'] : ['/bin/sh', '-c', '"$@"; read line', 'sh'];
      const shell = spawn(command, [...script, ...args], {
        cwd,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      afterTest(() => shell.stdin.end());
      return { shellProcessId: (shellProcessId = shell.pid) };
    };
    const launch = { console: 'integratedTerminal' };
    const program = await debug('Clients', {
      client,
      launch,
      breakAt: 'deep',
      adapter: { reverseRequests: { runInTerminal } },
    });
    assert.equal(program.marker, 'deep');
    assert.equal(await program.runToEnd(), 3);
    assert.notEqual(program.pid, shellProcessId);
    assert.ok(isRunning(Number(shellProcessId)));
  });
});

describe('nvim-dap', () => {
  const client = { clientID: 'neovim', supportsVariablePaging: undefined };

  it('needs `initialized` after the response, sends an empty table as [], and leaves out empty arguments', async () => {
    const { program, received, send } = await scripted(1);
    await send('initialize', { arguments: { adapterID: 'nvim-dap' } });
    await program.waitForEvent('initialized');
    assert.deepEqual(
      received.map(({ command, event }) => command ?? event),
      ['initialize', 'initialized'],
    );
    // It warns of a slow launch, so the answer must not wait for its breakpoints either.
    await send('launch', { arguments: { program: program.fixture.dll, env: [], args: ['wait'] } });
    assert.equal(await send('configurationDone'), undefined);
    await program.waitForOutput('joined');
    const { threads } = await send('threads');
    await send('pause', { arguments: { threadId: threads[0].id } });
    assert.equal((await program.waitForEvent('stopped')).allThreadsStopped, true);
    await send('terminate');
    await assertEndsCleanly(program);
  });

  it('never pages, and still reaches every frame and item', async () => {
    const program = await debug('Clients', { client, breakAt: 'deep' });
    assert.equal((await program.stack()).filter(({ name }) => name.includes('Descend')).length, 31);
    let rows = await program.childVariables('squares');
    for (let last = rows.at(-1); last?.name !== '[99999]'; last = rows.at(-1)) {
      assert.ok(rows.length <= 1000, `${rows.length} rows came at once.`);
      assert.ok(last?.variablesReference, `The items end at ${last?.name}.`);
      rows = await program.expand(last);
    }
  });

  it('would continue a second thread that stops, so it hears of one at a time', async () => {
    const program = await debug('Clients', { client, breakAt: 'together' });
    const first = program.threadId;
    await program.locals();
    assert.equal(program.events('stopped').length, 1);
    await program.continue();
    assert.notEqual(program.threadId, first);
    assert.equal(program.marker, 'together');
  });

  it('ignores `exited`, and after `terminated` closes stdin and sends SIGINT', async () => {
    const program = await start('Clients', { client });
    await program.waitForEvent('terminated');
    assert.match(program.output.console, /exited with code 3/);
    program.client.adapter.stdin.end();
    program.client.adapter.kill('SIGINT');
    await assertEndsCleanly(program);
  });
});

describe('Helix', () => {
  it("counts from 0, sends null arguments and no exception filters, and asks for every thread's stack", async () => {
    const { program, send } = await scripted(0);
    await send('initialize', { arguments: { clientID: 'hx', adapterID: 'sharpstep' } });
    await send('launch', { arguments: { program: program.fixture.dll, args: ['crash'] } });
    await send('configurationDone', { arguments: null });
    const { threadId, reason } = await program.waitForEvent('stopped');
    assert.equal(reason, 'exception');

    const tops = new Map<number, Dap.StackFrame>();
    for (const { id } of (await send('threads', { arguments: null })).threads) {
      const { stackFrames } = await send('stackTrace', {
        arguments: { threadId: id, startFrame: null, levels: null, format: null },
      });
      tops.set(id, stackFrames[0]);
    }
    assert.equal(tops.get(Number(threadId))?.line, program.fixture.marker('crash').line);
    await send('disconnect', { arguments: null });
    await assertEndsCleanly(program);
  });
});

describe('dap-mode', () => {
  it('calls itself vscode, but gets nothing that it has not asked for', async () => {
    const program = await debug('Clients', {
      client: { clientID: 'vscode', supportsVariablePaging: undefined },
      launch: { console: 'integratedTerminal' },
    });
    assert.equal(await program.runToEnd(), 3);
    assert.equal(program.output.stdout, 'joined\n');
    assert.deepEqual(
      program.log.filter(({ event }) => /^(progress|invalidated)/.test(event)),
      [],
    );
  });
});
