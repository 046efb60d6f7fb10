import assert from 'node:assert/strict';
import { debug } from '../support';

describe('hoisted and captured variables', () => {
  const stops: [marker: string, names: string[], values: Record<string, string>][] = [
    ['declares', ['this', 'order', 'outer', 'round', 'inner', 'action'], { order: '101', inner: '20' }],
    ['captures', ['this', 'order', 'outer', 'inner', 'own'], { order: '101', outer: '10', own: '30', floor: '1' }],
    ['local-function', ['this', 'total', 'order', 'amount'], { total: '10', order: '2', floor: '1', name: '"corner"' }],
    ['iterator', ['this', 'order', 'kept'], { order: '3', kept: '6' }],
    ['first-block', ['this', 'order', 'step'], { step: '"first"' }],
    ['second-block', ['this', 'order', 'step', 'captured', 'read'], { step: '2', captured: '3' }],
    ['async-lambda', ['this', 'order', 'inside'], { order: '5', inside: '6', 'this.floor': '1' }],
    ['generic', ['item', 'copy'], { copy: '"six"', 'item.Length': '3' }],
    ['range', ['first', 'second', 'third'], { third: '3', 'new List<T> { first }[0]': '"seven"' }],
    ['range-captured', ['first', 'second', 'third', 'own'], { 'new[] { second }.Sum(each => each + own)': '6' }],
  ];

  it('are plain locals, each in its scope', async () => {
    const program = await debug('Hoisted', { breakAt: stops.map(([marker]) => marker) });
    for (const [index, [marker, names, values]] of stops.entries()) {
      if (index > 0) await program.continue();
      assert.equal(program.marker, marker);
      assert.deepEqual(Object.keys(await program.locals()).sort(), names.toSorted(), marker);
      for (const [name, value] of Object.entries(values)) assert.equal(await program.valueOf(name), value, name);
    }
  });

  it('go by their stripped names where there is no PDB', async () => {
    const program = await debug('Hoisted', {
      compile: { symbols: 'none', runtimeAsync: false },
      launch: { justMyCode: false, decompile: false, suppressJITOptimizations: true },
      functionBreakpoints: ['System.Threading.Tasks.Task.Yield'],
    });
    const stack = await program.stack();
    const locals = await program.locals(stack.findIndex(({ name }) => name.includes('Shop.Async')));
    assert.deepEqual([locals.order, locals['step (1)'], locals['step (2)']], ['4', '"first"', '0']);
    assert.deepEqual(
      Object.keys(locals).filter((name) => name.includes('<')),
      [],
    );
  });
});
