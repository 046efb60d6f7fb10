import assert from 'node:assert/strict';
import { debug, type Program } from '../../support';
import { walk } from '../../support/walk';

async function stopAt(scenario: string, marker: string): Promise<Program> {
  const program = await debug('stepping/Results', { breakAt: marker, launch: { args: [scenario] } });
  await program.setBreakpoints([]);
  return program;
}

async function results(program: Program): Promise<string[]> {
  const rows = Object.entries(await program.locals()).filter(([name]) => name.includes(' returned'));
  return rows.map(([name, value]) => `${name} ${value}`);
}

describe('return values', () => {
  it('are of any type, each in a row that names its method', async () => {
    const program = await stopAt('Kinds', 'kinds');
    for (const expected of [
      ['Results.Greet returned "hello you"'],
      ['Results.Same returned 0.25'],
      ['Results.Day returned Friday'],
      ['Results.Names returned Count = 2'],
      ['Results.Same returned {Cart}', 'Cart.Total returned 12.5'],
      ['Cart.Tax returned 0.5', 'decimal.operator + returned 1.5'],
      ['Results.Same returned 2020-01-02T00:00:00'],
      ['Results.Range returned (Least: 1, Most: 2, Unit: "cm")'],
      ['Results.Same returned 3'],
      ['Results.Same returned {<1, 2, 3>}'],
      ['Cart.Count returned 4'],
      ['Results.Twice returned 2', 'Results.Twice returned (2) 4'],
      ['MemoryExtensions.AsSpan returned Count = 2', 'Results.Twice returned 6'],
      ['Results.Greet returned "hello b"', 'string.Concat returned "ahello bc"'],
      [
        'Cart.Tax returned 0.5',
        'decimal.operator > returned false',
        'Cart.Total returned 12.5',
        'Results.Same returned 12.5',
      ],
    ]) {
      await program.stepOver();
      assert.deepEqual(await results(program), expected);
    }
  });

  it('are read in generic code that types share', async () => {
    const program = await stopAt('Shared', 'shared');
    for (const expected of ['("a", 2)', '("a", "a", "a")']) {
      await program.stepOver();
      assert.equal(await program.valueOf('$ReturnValue'), expected);
    }
  });

  it('are numbered in expressions, and follow what the collector moves', async () => {
    const program = await stopAt('Moved', 'moved');
    await program.stepOver();
    assert.equal(await program.valueOf('$ReturnValue1'), '"hello moved"');
    assert.equal(await program.valueOf('$ReturnValue2.Unit'), '"cm"');
    assert.equal(await program.valueOf('$ReturnValue4'), '"ello span"');
    assert.equal(await program.valueOf('$ReturnValue'), 'true');
  });

  it('can be used by a compiled expression, and replaced by nothing', async () => {
    const program = await stopAt('Listed', 'listed');
    await program.stepOver();
    assert.equal(await program.valueOf('$ReturnValue.Count(each => each != null)'), '2');
    await assert.rejects(program.evaluate('$ReturnValue = null', { context: 'repl' }), /\$ReturnValue/);
    assert.equal(await program.valueOf('$ReturnValue'), 'Count = 2');
  });

  it('show after a step out and a step past the end, and not after the next step', async () => {
    const program = await stopAt('Out', 'out');
    for (const [route, expected] of [
      ['in>total out>out', '12.5'],
      ['over>out-range in>range over>out-range', '(Least: 1, Most: 2, Unit: "cm")'],
      ['over>out-tail in>tail out>out-tail', '"ext"'],
      ['over>out-twice in>twice over>out-twice', '4'],
    ]) {
      await walk(program, route);
      assert.equal(await program.valueOf('$ReturnValue'), expected);
    }
    await walk(program, 'over>out-end');
    assert.deepEqual(await results(program), []);
  });

  it('give no `$ReturnValue` where the JIT has expanded the last call in place', async () => {
    const program = await stopAt('Expanded', 'expanded');
    await program.stepOver();
    assert.equal((await program.variable('Results.Lanes returned')).evaluateName, '$ReturnValue1');
    await assert.rejects(program.valueOf('$ReturnValue'));
  });

  it('do not pass from one call of a lambda to the next', async () => {
    const program = await stopAt('Callbacks', 'callback');
    await walk(program, 'over>callback');
    assert.deepEqual(await program.locals(), { n: '2' });
  });

  it('include what an await gives, and no span from the frame that it has given up', async () => {
    const program = await stopAt('Awaited', 'awaited');
    await program.stepOver();
    const rows = await results(program);
    assert.ok(rows.includes('await returned 9.5') && !rows.some((row) => row.includes('Tail')), rows.join());
  });
});
