import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { initialize } from '../../../adapter/client/start-up';
import { afterTest, compile, debug, debugOnce, Program, runtimeEnvironment } from '../../support';
import { assertEvaluateBack, awaken, everyRow } from './tree';

const fixture = 'display/Emitted';
const lazy = '<not evaluated: it calls native code (Blog.Getpid)>';
const blogRows = (rank: number) => ({ Id: '1', Rank: `${rank}`, Title: '"kept"', Process: lazy, Twice: `${2 * rank}` });

describe('an object of an emitted type', () => {
  const shared = debugOnce(fixture, { breakAt: 'made' });

  it('shows what its overrides give, and what its base stores', async () => {
    assert.deepEqual(await shared().children('blog'), blogRows(7));
    assert.deepEqual(await shared().children('twin'), blogRows(8));
    assert.deepEqual(await shared().children('box'), { Item: 'null', Size: '6' });
    const { blog, box, bound } = await shared().locals();
    assert.deepEqual([blog, box, bound], ['{blog 7}', 'Box { Item = null }', 'Made.First.Score()']);
  });

  it('lists the properties of its interfaces', async () => {
    assert.deepEqual(await shared().children('clock'), { Hour: '9', NextHour: '10', Zone: '"UTC"' });
    const { Hour, Zone } = await shared().children('dispatched');
    assert.deepEqual([Hour, Zone], ['5', '"CET"']);
  });

  it('has its own members where those of two types were emitted in turns', async () => {
    assert.deepEqual(await shared().children('first'), { Field0: '0', Field2: '2', Property0: '10', Property2: '12' });
    assert.deepEqual(await shared().children('second'), { Field1: '1', Field3: '3', Property1: '11', Property3: '13' });
  });

  it('is dispatched on in getters and hovers', async () => {
    const { Sum, IsDisposable } = await shared().children('holder');
    assert.deepEqual([Sum, IsDisposable], ['16', 'false']);
    const hovers = { 'hidden.Rank': '7', 'blog.Score()': '3', 'bound()': '3', 'hidden is IClock': 'false' };
    for (const [expression, text] of Object.entries(hovers)) {
      assert.equal((await shared().evaluate(expression, { context: 'hover' })).result, text, expression);
    }
  });

  it('has an expression for each row', async () => {
    const names = ['hidden', 'clock', 'first', 'box', 'holder'];
    const locals = (await shared().localVariables()).filter(({ name }) => names.includes(name));
    await assertEvaluateBack(shared(), await everyRow(shared(), locals, 2));
  });
});

describe('emitted types as the program runs', () => {
  it('are known as they are added, in conditions too, and looking runs none of their code', async () => {
    const program = await debug(fixture, { breakAt: ['made', { marker: 'each', condition: 'each.Rank == 9' }] });
    await everyRow(program, await program.localVariables(), 1);
    await program.continue();
    assert.deepEqual(await program.children('each'), blogRows(9));
    assert.equal((await awaken(program, await program.variable('each', 'Process'))).value, '42');
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^0 calls, 9 14 16 UTC$/m);
  });

  it('can be collected after they were looked at, and thrown', async () => {
    const program = await debug(fixture, { breakAt: 'passing', exceptionFilters: ['all'] });
    for (const rank of [20, 21]) {
      assert.deepEqual(await program.children('passing'), blogRows(rank));
      await program.continue();
    }
    const { exceptionId } = await program.client.request('exceptionInfo', { threadId: program.threadId });
    assert.match(exceptionId, /Made\.Failure$/);
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /collected\ncollected\n$/);
  });

  it('are known after an attach', async () => {
    const program = new Program(await compile(fixture));
    const child = spawn('dotnet', [program.fixture.dll, 'wait'], { env: { ...process.env, ...runtimeEnvironment } });
    afterTest(() => child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    const adapter = await initialize(program.client, {});
    await adapter.start('attach', { processId: child.pid }, async () => void (await program.setBreakpoints('made')));
    await program.waitUntil('a bound breakpoint', () => program.breakpoints[0].verified);
    child.stdin.write('\n');
    await program.nextStop();
    assert.deepEqual(await program.children('blog'), blogRows(7));
    assert.equal((await program.children('clock')).Hour, '9');
  });
});
