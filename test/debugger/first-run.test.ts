import assert from 'node:assert/strict';
import { debug } from '../support';

describe('a first run', () => {
  it('stops at a breakpoint, shows the locals in scope, and ends with the real exit code', async () => {
    const program = await debug('Basics', { breakAt: 'loop' });
    assert.equal(program.stopped.reason, 'breakpoint');
    assert.equal(program.marker, 'loop');
    assert.deepEqual(Object.keys(await program.locals()), ['args', 'cart', 'count', 'price', 'note', 'round', 'inner']);

    await program.setBreakpoints('after-loop');
    await program.continue();
    const { note, count, inner } = await program.locals();
    assert.deepEqual({ note, count, inner }, { note: '"added"', count: '1', inner: undefined });
    assert.equal(await program.runToEnd(), 3);
  });

  it('stops at the entry', async () => {
    const program = await debug('Basics', { launch: { stopAtEntry: true } });
    assert.deepEqual([program.stopped.reason, program.marker], ['entry', 'entry']);
  });

  it('stops at the first statement of an async Main, not in the wrapper around it', async () => {
    const program = await debug('Hoisted', { launch: { stopAtEntry: true } });
    assert.deepEqual([program.stopped.reason, program.marker], ['entry', 'entry']);
  });

  it('steps over, into and out by statement', async () => {
    const program = await debug('Basics', { breakAt: 'second' });
    await program.stepOver();
    assert.deepEqual([program.stopped.reason, program.marker], ['step', 'call']);
    await program.setBreakpoints('add');
    await program.continue();
    await program.stepOver();
    assert.equal(program.marker, 'count');
    await program.stepOut();
    assert.equal(program.marker, 'call');
    await program.stepOver();
    assert.equal(program.marker, 'for');
  });

  it('names frames with their types and parameters, and places them', async () => {
    const program = await debug('Basics', { breakAt: 'count' });
    const [add, main] = await program.stack();
    assert.equal(add.name, 'Cart<Item>.Add(Item item, ref int count, out string note)');
    assert.deepEqual([add.source?.path, add.column], [program.fixture.marker('count').path, 9]);
    assert.deepEqual([main.name, program.markerOf(main)], ['Program.Main(string[] args)', 'call']);
    assert.deepEqual(Object.keys(await program.locals()), ['this', 'item', 'count', 'note']);
    assert.equal((await program.children('item')).Name, '"tea"');
  });
});
