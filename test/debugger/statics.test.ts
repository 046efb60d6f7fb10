import assert from 'node:assert/strict';
import { debug, debugOnce, type Program, runtimeMajor } from '../support';

const fixture = 'variables/StaticStates';
const hover = async (program: Program, expression: string) =>
  (await program.evaluate(expression, { context: 'hover' })).result;
const hovers = (program: Program, expressions: string[]) =>
  Promise.all(expressions.map((each) => hover(program, each)));

describe('the thread statics of a generic type', () => {
  it('are those of the thread and of the instantiation', async () => {
    const program = await debug(fixture, { breakAt: ['untouched', 'worker', 'main'] });
    const own = ['Slots<string>.Item', 'Slots<string>.Count', 'Slots<string>.Pair', 'name.Value'];
    assert.deepEqual(await hovers(program, own), ['null', '0', '(0, null)', '"factory"']);
    await program.continue();
    assert.deepEqual(await hovers(program, own), ['"worker"', '4', '(4, "p")', '"worker"']);
    await program.continue();
    assert.deepEqual(await hovers(program, own), ['"main"', '1', '(1, "p")', '"main"']);
    assert.deepEqual(await hovers(program, ['Slots<Uri>.Item', 'Slots<Uri>.Count', 'Slots<long>.Item']), [
      'urn:b',
      '2',
      '9',
    ]);
    assert.equal((await program.children('slots', 'Static members')).Item, '"main"');

    for (const change of ['Slots<string>.Item = "set"', 'Slots<string>.Count += 5']) {
      await program.evaluate(change, { context: 'repl' });
    }
    await program.runToEnd();
    assert.match(program.output.stdout, /set 6\n$/);
  });
});

describe('the statics of a type whose static constructor', () => {
  const shared = debugOnce(fixture, { breakAt: 'main' });
  const throws = /TypeInitializationException/;

  it('has failed say so, in rows, watches and getters', async () => {
    const { Early, Late } = await shared().children('reader', 'Instance', 'Static members');
    for (const text of [Early, Late, (await shared().children('reader')).OfBroken]) assert.match(text, throws);
    for (const expression of ['Broken.Early', 'Picky<string>.Early', 'reader.OfBroken']) {
      await assert.rejects(hover(shared(), expression), throws);
      await assert.rejects(shared().valueOf(expression), throws);
    }
    assert.equal(await shared().valueOf('reader.Guarded'), '-1');
  });

  it('has finished are shown, whatever befell other instantiations, and if all are 0', async () => {
    assert.deepEqual(await hovers(shared(), ['Picky<Uri>.Early', 'Zeroed<string>.Count']), ['5', '0']);
  });

  it('is running on another thread keep a getter waiting', async () => {
    assert.match((await shared().children('reader')).OfSlow, /^<not evaluated: it waits/);
  });

  it('is running on this thread, or failed in a collectible assembly, are as that code would find them', async () => {
    const program = await debug(fixture, { breakAt: ['plugin', 'in-constructor'] });
    await assert.rejects(hover(program, 'Broken.Early'), throws);
    assert.equal(await hover(program, 'Started.IsSet'), 'false');
    const count = await hover(program, 'Slots<Reader>.Count').catch(String);
    assert.match(count, runtimeMajor < 9 ? /does not tell where/ : /^8$/);
    assert.equal(await hover(program, 'Note'), '"plain"');
    assert.equal(await hover(program, 'own'), '{Slots<Zeroed<int>>}');
    await program.continue();
    assert.deepEqual(await hovers(program, ['Early', 'Late']), ['5', '0']);
  });
});
