import assert from 'node:assert/strict';
import { debug, skipOn } from '../../support';
import { awaken, lines } from './tree';

const fixture = 'display/Sleeping';

describe('lazy values', () => {
  it('runs a getter when its row is expanded, and only once', async () => {
    const program = await debug(fixture, { breakAt: 'sleep' });
    const printing = await program.variable('stock', 'Printing');
    assert.equal(await program.valueOf('Stock.Runs'), '0');
    assert.equal((await awaken(program, printing)).value, '1');
    assert.equal((await awaken(program, printing)).value, '1');
    assert.equal(await program.valueOf('Stock.Runs'), '1');
  });

  it('enumerates in the program what it cannot interpret, and keeps all results across a collection', async () => {
    const program = await debug(fixture, { breakAt: 'sleep' });
    const interpreted = await program.variable('labels');
    assert.deepEqual(Object.keys(await program.children('printed')), ['Results View', 'Raw View']);
    const run = await awaken(program, await program.variable('printed', 'Results View'));
    await program.evaluate('Collect()', { context: 'repl' });
    assert.equal(lines(await program.expand(interpreted))[0], '[0] = "tea x3"');
    assert.deepEqual(lines(await program.expand(run)), ['[0] = 1', '[1] = 2']);
    assert.equal(await program.valueOf('Stock.Runs'), '2');
  });

  it('runs nothing unasked under a hover, even with allowImplicitFuncEval', async function () {
    skipOn(this, 'dump', 'the watch runs code');
    const launch = { expressionEvaluationOptions: { allowImplicitFuncEval: true } };
    const program = await debug(fixture, { breakAt: 'sleep', launch });
    const hovered = await program.expand(await program.evaluate('stock', { context: 'hover' }));
    assert.ok(hovered.find(({ name }) => name === 'Printing')?.presentationHint?.lazy);
    assert.equal((await program.children('stock')).Printing, '1');
  });
});
