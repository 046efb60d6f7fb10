import assert from 'node:assert/strict';
import { compile } from '../../support';
import { Agent, at } from '../../support/agent';

describe('an agent finds', () => {
  it('a wrong value in a loop, in one call', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('mcp/Invoice')]);
    const { line } = fixture.marker('add');
    const points = [{ sourceFile: 'Invoice.cs', line, expressions: ['line.Quantity', 'cents'] }];
    const { rows, exitCode, output } = await agent.call('debug_trace', { program: fixture.dll, points });
    assert.deepEqual(rows, [
      { at: `Invoice.cs:${line}`, values: { 'line.Quantity': '1', cents: '3490' } },
      { at: `Invoice.cs:${line}`, values: { 'line.Quantity': '4', cents: '2600' } },
      { at: `Invoice.cs:${line}`, values: { 'line.Quantity': '12', cents: '0' } },
    ]);
    assert.equal(exitCode, 3);
    assert.match(output, /total 6090/);
  });

  it('a crash under async Main, in one call', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('mcp/Importer')]);
    const stop = await agent.call('debug_launch', { program: fixture.dll });
    assert.deepEqual([stop.state, stop.reason, stop.output], ['stopped', 'exception', '4\n']);
    assert.deepEqual({ sourceFile: stop.location.file, line: stop.location.line }, at(fixture, 'throw'));
    assert.match(
      stop.source.find((line: string) => line.startsWith('>')),
      /throw new InvalidDataException/,
    );
    assert.equal(stop.exception.type, 'System.IO.InvalidDataException');
    assert.match(stop.exception.inner[0].message, /'five' was not in a correct format/);
    assert.match(stop.exception.inner[0].thrownAt, /ImportAsync.*Importer.cs:line \d+/);
    assert.deepEqual(stop.locals[0], { name: 'row', value: '"mug;five"' });

    const caller = stop.stack[stop.stack.findIndex(({ label = '' }) => label === '[Async Call Stack]') + 1];
    assert.ok(caller.at.endsWith(`Importer.cs:${fixture.marker('import').line}`), caller.at);
    assert.equal(
      (await agent.call('debug_evaluate', { expression: 'row', frameId: caller.frameId })).value,
      '"mug;five"',
    );
  });

  it('a leak, by what has grown and what holds it', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('heap/Hoard')]);
    await agent.call('debug_launch', {
      program: fixture.dll,
      breakpoints: [at(fixture, 'full'), at(fixture, 'grown')],
    });
    await agent.call('debug_heap');
    await agent.call('debug_continue');
    const { types } = await agent.call('debug_heap', { filter: 'order' });
    assert.deepEqual(
      types.find(({ name = '' }) => name === 'Order'),
      { name: 'Order', count: 106, bytes: 3392, countChange: 100, bytesChange: 3200 },
    );
    const [{ path, count }] = (await agent.call('debug_heap', { type: 'Order' })).paths;
    assert.deepEqual([path, count], ['Cache.Entries → [0]', 105]);
    const { paths } = await agent.call('debug_heap', { expression: 'order' });
    assert.match(JSON.stringify(paths), /"Cache\.Entries → \[3\]"/);
    const expression = 'Cache.Entries.Count(each => each.Id > order.Id)';
    assert.equal((await agent.call('debug_evaluate', { expression })).value, '101');
  });

  it('a deadlock, in two calls', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('mcp/Transfers')]);
    await agent.call('debug_launch', { program: fixture.dll, breakpoints: [at(fixture, 'join')] });
    const { isDeadlocked, blockedThreads } = await agent.call('debug_tasks');
    assert.equal(isDeadlocked, true);
    const [one, other] = blockedThreads;
    assert.deepEqual([one.ownerThreadId, other.ownerThreadId], [other.threadId, one.threadId]);
    const frame = one.frames.find(({ at = '' }) => at.endsWith(`:${fixture.marker('second-lock').line}`));
    assert.match((await agent.call('debug_evaluate', { expression: 'to', frameId: frame.frameId })).value, /Account/);
  });

  it('the same deadlock with no breakpoint, by pausing', async () => {
    const [agent, fixture] = await Promise.all([Agent.connect(), compile('mcp/Transfers')]);
    let answer = await agent.call('debug_launch', { program: fixture.dll, timeoutMs: 100 });
    while (!answer.output?.includes('waiting for')) answer = await agent.call('debug_continue', { timeoutMs: 100 });
    assert.equal(answer.state, 'running');
    assert.match(await agent.refusal('debug_tasks'), /debug_pause/);
    assert.match((await agent.call('debug_pause')).more, /debug_tasks/);
    assert.equal((await agent.call('debug_tasks')).isDeadlocked, true);
    const { threads } = await agent.call('debug_stacktrace', { allThreads: true });
    assert.equal(threads.filter(({ name = '' }) => /^from .*deadlock/.test(name)).length, 2);
  });
});
