// They hold for async methods with state machines and without.
import assert from 'node:assert/strict';
import { debugOnce } from '../../support';

describe('async methods in expressions', () => {
  const program = debugOnce('compiled/Awaits', { breakAt: 'open' });
  const entered = async (text: string, context = 'repl'): Promise<string> =>
    (await program().evaluate(text, { context })).result;

  it('give their tasks', async () => {
    assert.equal(await entered('Ready(stock)', 'hover'), 'Status = RanToCompletion, Result = 3');
    const pending = await program().evaluate('Later(stock)', { context: 'repl' });
    assert.equal(pending.type, 'System.Threading.Tasks.Task<int>');
    assert.match(pending.result, /^Status = (WaitingForActivation|RanToCompletion, Result = 3)$/);
  });

  it('are waited for', async () => {
    assert.equal(await entered('Later(stock).Result'), '3');
    assert.equal(await entered('await Later(stock) + await Ready(1)', 'watch'), '4');
    assert.equal(await entered('await Both(name)'), '(1, "tea")');
    assert.equal(await entered('Both<string>(name).AsTask().Result'), '(1, "tea")');
    assert.equal(await entered('(await Task.WhenAll(name.Select(async letter => await Later(stock)))).Sum()'), '9');
    await assert.rejects(entered('await Fail()'), /IOException: sold out/);
  });

  it('are not run where they would overflow the stack', async () => {
    await assert.rejects(entered('Endless(0)'), /recurses without end/);
  });

  it('assign to variables that last over the next await', async () => {
    assert.equal(await entered('stock = await Later(((string)loose).Length * 2)'), '6');
    assert.equal(await entered('name = string.Concat(name.Reverse())'), '"aet"');
    for (const text of ['range = (2, name)', 'zero = 4', 'count = 5']) await entered(text);
    assert.equal(await program().runToEnd(), 0);
    assert.match(program().output.stdout, /^aet 6 5 \(2, aet\) 4$/m);
  });
});
