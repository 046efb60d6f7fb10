import assert from 'node:assert/strict';
import { debug, type Program } from '../support';

/** The whole of Locals but for `others`, whose values are not compared. */
type Stop = [marker: string, values: Record<string, string>, others?: string[]];

/** The constants of an outer method, which can be named and are not listed. */
const unlisted = /^(local|lambda|overload|top-level):Limit$|^lambda-in-async:Rate$/;

async function assertNames(program: Program, [marker, values, others = []]: Stop): Promise<void> {
  await program.continueTo(marker);
  const locals = await program.locals();
  const listed = Object.keys(values).filter((name) => !unlisted.test(`${marker}:${name}`));
  assert.deepEqual(Object.keys(locals).sort(), [...listed, ...others].sort(), marker);
  for (const [name, value] of Object.entries(values)) {
    if (listed.includes(name)) assert.equal(locals[name], value, `${name} at ${marker}`);
    assert.equal((await program.evaluate(name, { context: 'hover' })).result, value, `${name} at ${marker}`);
  }
  const [[name, value]] = Object.entries(values);
  assert.equal(await program.valueOf(`new[] { 0 }.Select(_ => ${name}).First()`), value, `compiled at ${marker}`);
}

describe('names that the symbols do not list', () => {
  it('are those of captured pattern variables, outer constants and `field`', async () => {
    const stops: Stop[] = [
      ['section', { limit: '1' }, ['o', 'all']],
      ['in-section', { limit: '1', x: '2' }],
      ['namesake', { limit: '7' }, ['o', 'all']],
      ['arm', { limit: '1' }, ['o', 'all']],
      ['second-arm', { limit: '2' }, ['o', 'all']],
      ['out-variable', { parsed: '6', kind: '0' }],
      ['hoisted-arm', { part: '5' }, ['kind', 'early', 'result']],
      ['after-arms', { early: '10' }, ['kind', 'result']],
      ['local', { Limit: '13', unused: '2' }],
      ['lambda', { Limit: '13' }],
      ['overload', { Limit: '1.5' }],
      ['setter', { field: '8', value: '4' }, ['this']],
      ['static-setter', { field: '"Tank!"' }, ['value']],
      ['getter-lambda', { field: '3' }, ['this']],
      ['top-level', { Limit: '12' }],
    ];
    const program = await debug('variables/Names', { breakAt: stops.map(([marker]) => marker) });
    for (const stop of stops) {
      await assertNames(program, stop);
      if (program.marker === 'setter') await program.evaluate('field = 3', { context: 'repl' });
    }
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /115\n$/);
  });

  it('leave out a constant that a nearer variable hides', async () => {
    const program = await debug('variables/Names', { breakAt: 'hidden-constant' });
    await assert.rejects(program.valueOf('Limit'), /'Limit' does not exist/);
  });

  it("are those of Visual Basic's captured, async and iterator variables", async () => {
    const ring = { price: '2', note: '"note"', Rate: '3' };
    const stops: [frame: string, ...Stop][] = [
      ['Program.Main()', 'outer', { bonus: '5' }, ['add', 'plain', 'sums']],
      [
        'Till<string>.Ring(int price, string note)',
        'first-block',
        { part: '"first"', pass: '1', total: '6', ...ring },
        ['this'],
      ],
      [
        'Till<string>.Ring(int price, string note)',
        'second-block',
        { captured: '7', part: '2', total: '6', ...ring },
        ['this', 'read'],
      ],
      [
        'Till<string>.Ring.lambda(int k)',
        'lambda-in-async',
        { captured: '7', k: '2', price: '2', Rate: '3' },
        ['this'],
      ],
      ['Till<string>.Ring(int price, string note)', 'resumed', { total: '21', ...ring }, ['this']],
      ['Till<string>.Prices(int first)', 'iterator', { kept: '6', first: '4' }, ['this']],
      [
        'Till<string>.Nested(int order)',
        'loop',
        { visits: '40', order: '100', outer: '10', item: '20', inner: '21' },
        ['this', 'act'],
      ],
      [
        'Till<string>.Nested.lambda(int own)',
        'async-lambda',
        { inside: '6', own: '5', inner: '21', order: '100', outer: '10', visits: '40' },
        ['this'],
      ],
      ['Program.Main.lambda(string word)', 'plain-lambda', { word: '"hi"' }],
    ];
    const program = await debug('variables/Till', { breakAt: ['range', ...stops.map(([, marker]) => marker)] });
    for (const [frame, ...stop] of stops) {
      await assertNames(program, stop);
      assert.equal(program.topFrame.name, frame);
    }
    await assertNames(program, ['range', { third: '3', first: '1', second: '2', bonus: '5' }]);
  });

  it('are those of a Visual Basic caller that awaits', async () => {
    const program = await debug('variables/Till', { breakAt: 'resumed' });
    const caller = (await program.stack()).findIndex(({ name }) => name.includes('Program.Sell()'));
    assert.deepEqual(await program.locals(caller), { customer: '"Ann"' });
  });
});
