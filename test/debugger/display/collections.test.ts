import assert from 'node:assert/strict';
import { debugOnce } from '../../support';
import { assertEvaluateBack, everyRow, lines } from './tree';

const shownAs: Record<string, [text: string, ...rows: string[]]> = {
  basket: ['Count = 2', '[0] = 1', '[1] = 2', 'Owner = "Ann"'],
  urgent: ['Count = 2', '[0] = (Element: "now", Priority: 1)', '[1] = (Element: "later", Priority: 2)'],
  byColour: ['Count = 1', '[Green] = "go"'],
  byLetter: ['Count = 1', "['a'] = Spot { X = 1, Y = 2 }"],
  bySpot: ['Count = 1', '[Spot { X = 1, Y = 2 }] = 3'],
  byTicket: ['Count = 2', '[{Shop.Ticket}] = 1', '[{Shop.Ticket}] #1 = 2'],
  matches: ['Count = 2', '[0] = {to}', '[1] = {be}'],
  span: ['Count = 2', '[0] = 3', '[1] = 8'],
  onStack: ['Count = 2', '[0] = 7', '[1] = 8'],
  blank: ['Count = 0'],
  memory: ['Count = 2', '[0] = 11', '[1] = 40'],
  letters: ['"bc"', "[0] = 98 'b'", "[1] = 99 'c'"],
  between: ['Count = 3', '[0] = 3', '[1] = 4', '[2] = 5'],
};

describe('collections', () => {
  const shared = debugOnce('display/Collections', { breakAt: 'small' });

  it('lists the items that the program itself enumerates, in its order', async () => {
    const program = shared();
    const shown: string[] = [];
    for (const collection of await program.expand(await program.variable('all'), { filter: 'indexed' })) {
      const items = await program.expand(collection, { filter: 'indexed' });
      assert.equal(collection.value, `Count = ${items.length}`, collection.name);
      assert.equal(collection.indexedVariables, items.length, collection.name);
      shown.push(`${collection.name.slice(2, -2)}: ${items.map(({ name, value }) => `${name}=${value}`).join(' ')}`);
    }
    assert.deepEqual(shown, program.output.stdout.split('\n').slice(0, -1));
  });

  for (const [name, [text, ...rows]] of Object.entries(shownAs)) {
    it(`shows ${name}`, async () => {
      const variable = await shared().variable(name);
      const children = await shared().expand(variable);
      assert.equal(variable.value, text);
      assert.equal(children.pop()?.name, 'Raw View');
      assert.deepEqual(lines(children), rows);
    });
  }

  it('opens an entry whose key is an object into the key and the value', async () => {
    const entry = await shared().children('bySpot', '[Spot { X = 1, Y = 2 }]');
    assert.deepEqual(entry, { Key: 'Spot { X = 1, Y = 2 }', Value: '3' });
  });

  it('keeps the fields in the raw view, and the static ones below that', async () => {
    const raw = await shared().children('basket', 'Raw View');
    assert.equal(raw._size, '2');
    assert.equal(Object.keys(raw).at(-1), 'Static members');
  });

  it('does not take an ImmutableArray that was never made for an empty one', async () => {
    assert.equal((await shared().variable('unset')).value, 'Uninitialized');
  });

  it('makes up no items for a damaged collection, and still shows its fields', async () => {
    for (const [name, field, text] of [
      ['overlong', '_size', '2147483647'],
      ['headless', 'head', 'null'],
    ]) {
      assert.equal((await shared().variable(name)).indexedVariables, undefined);
      assert.equal((await shared().children(name, 'Raw View'))[field], text);
    }
  });

  it('gives each item an expression for its value', async () => {
    const program = shared();
    const locals = await program.localVariables();
    const rows = await everyRow(program, locals, 2, ({ name }) => !['Raw View', 'other'].includes(name));
    await assertEvaluateBack(program, rows);
  });
});

describe('a million items', () => {
  const shared = debugOnce('display/Collections', { breakAt: 'large' });

  for (const name of ['array', 'list', 'linked', 'sorted', 'immutable']) {
    it(`gives any page of the ${name}`, async () => {
      const variable = await shared().variable(name);
      assert.equal(variable.indexedVariables, 1_000_000);
      for (const start of [999_998, 400_000, 0]) {
        const page = await shared().expand(variable, { filter: 'indexed', start, count: 2 });
        assert.deepEqual(lines(page), [`[${start}] = ${start}`, `[${start + 1}] = ${start + 1}`]);
      }
    });
  }

  it('passes over the removed entries of a dictionary, and ends a page with the items', async () => {
    const page = await shared().expand(await shared().variable('odd'), {
      filter: 'indexed',
      start: 499_998,
      count: 50,
    });
    assert.deepEqual(lines(page), ['[999997] = 999997', '[999999] = 999999']);
  });

  it('gives the named rows apart from the items', async () => {
    const list = await shared().variable('list');
    const names = (await shared().expand(list, { filter: 'named' })).map(({ name }) => name);
    assert.deepEqual([list.namedVariables, names], [1, ['Raw View']]);
  });

  it('gives ranges to a client that does not page', async () => {
    const ranges = Object.keys(await shared().children('list'));
    assert.deepEqual([ranges.length, ranges[0], ranges.at(-1)], [101, '[0..9999]', 'Raw View']);
    const last = await shared().childVariables('list', '[990000..999999]', '[999900..999999]');
    assert.deepEqual([last.length, last.at(-1)?.value, last.at(-1)?.evaluateName], [100, '999999', 'list[999999]']);
  });
});
