import { LoggingMessageNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterTest, compile, eventually, runtimeEnvironment, temporaryDirectory } from '../../support';
import { Agent, at } from '../../support/agent';
import { withUnixLines } from '../../support/platforms';
import { buildTill, SymbolServer } from '../../support/symbols';

describe('the MCP bridge', () => {
  it('debugs several programs at once, and needs no id once one is left', async () => {
    const [agent, invoice] = await Promise.all([Agent.connect(), compile('mcp/Invoice')]);
    const launch = (marker: string) =>
      agent.call('debug_launch', { program: invoice.dll, breakpoints: [at(invoice, marker)] });
    const [early, late] = await Promise.all([launch('add'), launch('print')]);
    assert.match(await agent.refusal('debug_evaluate', { expression: 'total' }), /Several programs.*sessionId/);
    assert.equal((await agent.call('debug_evaluate', { expression: 'total', sessionId: early.sessionId })).value, '0');
    assert.equal((await agent.call('debug_status')).sessions.length, 2);
    await agent.call('debug_disconnect', { sessionId: early.sessionId });
    assert.equal((await agent.call('debug_status')).sessionId, late.sessionId);
    assert.equal((await agent.call('debug_evaluate', { expression: 'total' })).value, '6090');
  });

  it('ends what it launched when its client goes away, and lets what it attached to run on', async () => {
    const [agent, parrot] = await Promise.all([Agent.connect(), compile('mcp/Parrot')]);
    const own = spawn('dotnet', [parrot.dll], { env: { ...process.env, ...runtimeEnvironment } });
    afterTest(() => void own.kill());
    let written = '';
    for (const stream of [own.stdout, own.stderr])
      stream.on('data', (chunk) => (written = withUnixLines(written + chunk)));
    await once(own.stdout, 'data');

    const { processes } = await agent.call('debug_processes', { filter: 'parrot.dll' });
    assert.ok(processes.some(({ processId = 0 }) => processId === own.pid));
    assert.equal((await agent.call('debug_attach', { processId: own.pid })).state, 'running');
    await agent.call('debug_set_breakpoint', at(parrot, 'echo'));
    assert.match(await agent.refusal('debug_input', { text: 'not yours' }), /launched/);
    own.stdin.write('one\n');
    assert.equal((await agent.call('debug_continue')).reason, 'breakpoint');

    await agent.call('debug_launch', { program: parrot.dll, timeoutMs: 0 });
    await agent.leave();
    own.stdin.end('two\n');
    assert.deepEqual(await once(own, 'close'), [0, null], written);
    assert.match(written, /you said one\nyou said two\n/);
  });

  it('loses neither the stop nor the output of a call that was cancelled', async () => {
    const [agent, parrot] = await Promise.all([Agent.connect(), compile('mcp/Parrot')]);
    await agent.call('debug_launch', { program: parrot.dll, stopAtEntry: true, breakpoints: [at(parrot, 'echo')] });
    const cancellation = new AbortController();
    const waiting = agent.call('debug_continue', {}, { signal: cancellation.signal });
    await agent.client.ping();
    cancellation.abort();
    await assert.rejects(waiting, /abort/i);
    const stop = await agent.call('debug_input', { text: 'hello', timeoutMs: 60_000 });
    assert.equal(stop.reason, 'breakpoint');
    assert.match(stop.output, /^ready/);
  });

  it('passes on the symbol flags, and logs what the search for symbols does at its levels', async () => {
    const [till, server] = await Promise.all([buildTill(), new SymbolServer().start()]);
    const flags = ['--symbol-servers', server.publish(till).url, '--symbol-cache', temporaryDirectory()];
    const levelsOfRun = async (level: 'debug' | 'info') => {
      const agent = await Agent.connect({ flags });
      const levels: string[] = [];
      agent.client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => {
        if (String(params.data).includes('Pricing')) levels.push(params.level);
      });
      await agent.client.setLoggingLevel(level);
      await agent.call('debug_launch', { program: till.dll, breakpoints: [at(till, 'call')] });
      const status = async () => (await agent.call('modules_list', { filter: 'Pricing' })).modules[0].symbolStatus;
      assert.ok(await eventually(async () => (await status()).startsWith('loaded')));
      return [...new Set(levels)];
    };
    assert.deepEqual(await levelsOfRun('info'), ['info']);
    assert.deepEqual(await levelsOfRun('info'), []);
    assert.deepEqual(await levelsOfRun('debug'), ['debug']);
  });

  it('says so when a debugger dies', async () => {
    const [agent, invoice] = await Promise.all([Agent.connect(), compile('mcp/Invoice')]);
    await agent.call('debug_launch', { program: invoice.dll, stopAtEntry: true });
    process.kill(agent.processes[0].pid, 'SIGKILL');
    assert.ok(await eventually(async () => (await agent.call('debug_status').catch(() => ({}))).state === 'exited'));
    assert.match(
      (await agent.call('debug_output', { offset: 0 })).output,
      /adapter (was ended by SIGKILL|exited with code 1)/,
    );
  });
});
