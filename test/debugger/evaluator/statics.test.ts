import assert from 'node:assert/strict';
import { debug, debugOnce, isOn } from '../../support';

describe('a static whose type the program has not initialised', () => {
  const shared = debugOnce('Statics', { breakAt: 'look' });
  const hover = async (expression: string) => (await shared().evaluate(expression, { context: 'hover' })).result;

  for (const [expression, text] of [
    ['TimeSpan.Zero', '00:00:00'],
    ['DateTime.MaxValue.Year', '9999'],
    ['Path.DirectorySeparatorChar', isOn('win32') ? "92 '\\\\'" : "47 '/'"],
    ['Settings.Limit + Settings.Names.Count', '11'],
    ['Settings.Range.High', '2'],
    ['Plain.Note', 'null'],
    ['Box<int>.Life', '00:00:01'],
    ['box.GetType() == typeof(Box<string>) && typeof(Plain) != typeof(Spot)', 'true'],
    ['box', 'Box of String'],
  ]) {
    it(`hovers over ${expression}`, async () => assert.equal(await hover(expression), text));
  }

  it('is not guessed where the constructor cannot be interpreted, or throws', async () => {
    await assert.rejects(hover('Loud.Level'), /without running code/);
    await assert.rejects(hover('Broken.Level'), /without running code/);
    assert.equal(shared().output.stdout, '');
  });

  it('says so among the static members, which show the program as it is', async () => {
    assert.match((await shared().children('box', 'Static members')).Life, /^<Not initialised/);
  });

  it('serves in a condition', async () => {
    const program = await debug('Statics', { breakAt: { marker: 'look', condition: 'span > TimeSpan.Zero' } });
    assert.equal(await program.valueOf('span'), '00:05:00');
  });

  it('has its constructor run in the program where a watch or a change needs that', async () => {
    const program = await debug('Statics', { breakAt: 'look' });
    assert.equal((await program.evaluate('Loud.Level', { context: 'watch' })).result, '3');
    await assert.rejects(program.evaluate('Broken.Level', { context: 'watch' }), /TypeInitializationException/);
    for (const change of ['Settings.Names.Add("b")', 'Settings.Origin.X = 5', 'Plain.Count += 2']) {
      await program.evaluate(change, { context: 'repl' });
    }
    await program.setBreakpoints([]);
    await program.runToEnd();
    assert.equal(program.output.stdout, 'loud\nround\nround\n2 5 2\n');
  });
});
