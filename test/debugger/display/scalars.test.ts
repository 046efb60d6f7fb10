import assert from 'node:assert/strict';
import { debugOnce } from '../../support';
import { assertEvaluateBack, everyRow, lines } from './tree';

const texts: Record<string, Record<string, string | RegExp>> = {
  integers: {
    yes: 'true',
    tiny: '-128',
    octet: '255',
    small: '-2',
    word: '65535',
    natural: '4294967295',
    least: '-9223372036854775808',
    most: '18446744073709551615',
    native: '-5',
    size: '5',
    wide: '-170141183460469231731687303715884105728',
    widest: '340282366920938463463374607431768211455',
    big: '-1000000000000000000000000000000',
    modest: '7',
    limit: '10',
  },
  fractions: {
    single: '0.1',
    third: '0.3333333333333333',
    huge: '1E+21',
    nothing: 'NaN',
    negativeZero: '-0',
    price: '-12.50',
    half: '1.5',
  },
  text: {
    letter: "97 'a'",
    newline: String.raw`10 '\n'`,
    text: String.raw`"say \"hi\"\t\\ 你好"`,
    empty: '""',
    absent: 'null',
    builder: '"one, two, three"',
    uri: 'https://example.test/a b?q=ü',
    version: '1.2.3',
    noRune: "U+0000 '\\0'",
    id: '0f8fad5b-d9cb-469f-a165-70867728950e',
  },
  enums: { access: 'Read | Write', all: 'All', none: 'None', stray: '9', level: 'Low', unnamed: '5' },
  'nullables and boxes': {
    some: '3',
    missing: 'null',
    boxed: '2.5',
    maybeId: '0f8fad5b-d9cb-469f-a165-70867728950e',
    maybeNoon: '2024-03-05T12:07:09.12',
  },
  'dates and times': {
    noon: '2024-03-05T12:07:09.12',
    utc: '1999-12-31T23:59:59Z',
    first: '0001-01-01T00:00:00',
    last: '9999-12-31T23:59:59.9999999',
    zoned: '2024-03-05T01:00:00-03:30',
    span: '-1.02:03:04.5',
    minute: '00:01:00',
    day: '2024-02-29',
    time: '18:30:00',
    broken: /^\{.+\}$/,
  },
  'pointers and references': {
    pointer: /^0x0000[0-9a-f]{12}$/,
    function: /^0x0000[0-9a-f]{12}$/,
    nowhere: '0x0000000000000000',
    alias: '42',
  },
  arrays: {
    bytes: '{byte[4]}',
    grid: '{int[2, 3]}',
    jagged: '{int[2][]}',
    shifted: '{int[5..6, -1..-1]}',
    three: '{int[3]}',
  },
  'tuples and records': {
    pair: '(count: 1, name: "a")',
    nested: '(outer: 1, inner: (left: 2, 3))',
    nine: '(1, 2, 3, 4, 5, 6, 7, 8, ninth: 9)',
    oldTuple: '(1, "a")',
    entry: '["a", 1]',
    anonymous: '{ Name = "Ann", Age = 3 }',
    point: 'Point { X = 1, Y = 2 }',
    labelled: 'Labelled { X = 1, Y = 2, Label = "home" }',
    area: 'Size { Width = 1.5, Height = 2 }',
    ring: /^(Ring \{ Next = )+…( \})+$/,
  },
  'delegates, types and exceptions': {
    bound: 'Shop.Till.Ring(int price, string item)',
    twice: 'Shop.Till.Twice(int number)',
    lambda: 'Shop.Scalars.Main.lambda(int value)',
    both: 'Shop.Till.Open() + Shop.Till.Close()',
    type: 'typeof(System.Collections.Generic.Dictionary<string, int[]>)',
    error: 'Shop.OutOfStock: none left',
  },
  'tasks and lazies': {
    done: 'Status = RanToCompletion, Result = 42',
    pending: 'Status = WaitingForActivation',
    faulted: 'Status = Faulted, Exception = System.InvalidOperationException: boom',
    ready: 'Status = RanToCompletion, Result = 7',
    asleep: 'IsValueCreated = false',
    awake: 'IsValueCreated = true, Value = 2',
  },
};

const types = {
  some: 'int?',
  boxed: 'double',
  price: 'decimal',
  jagged: 'int[][]',
  pair: '(int count, string name)',
  corners: 'System.Collections.Generic.List<(int x, int y)>',
  function: 'delegate*<int, int>',
  bound: 'System.Func<int, string, int>',
  waiting: 'System.Threading.Tasks.Task',
};

const parts: [path: string[], rows: string[]][] = [
  [['pointer'], ['*pointer = 42']],
  [['wild'], ['*wild = <The memory at 0x10 cannot be read.>']],
  [['grid'], ['[0, 0] = 1', '[0, 1] = 2', '[0, 2] = 3', '[1, 0] = 4', '[1, 1] = 5', '[1, 2] = 6']],
  [['shifted'], ['[5, -1] = 0', '[6, -1] = 0']],
  [['three'], ['[0] = 0', '[1] = 5', '[2] = 0']],
  [
    ['packet', 'Words'],
    ['[0] = 0', '[1] = 0', '[2] = 9'],
  ],
  [
    ['nested', 'inner'],
    ['left = 2', 'Item2 = 3'],
  ],
  [
    ['corners', '[0]'],
    ['x = 1', 'y = 2'],
  ],
  [['anonymous'], ['Name = "Ann"', 'Age = 3']],
  [['bound'], ['Target = {Shop.Till}']],
  [['both'], ['[0] = Shop.Till.Open()', '[1] = Shop.Till.Close()']],
  [['done'], ['Status = RanToCompletion', 'Result = 42']],
  [['pending'], ['Status = WaitingForActivation']],
];

const formatted = {
  'number, h': '0x0000002a',
  'small,h': '0xfffe',
  'letter, h': "0x0061 'a'",
  'pair, h': '(count: 0x00000001, name: "a")',
  'number, h, d': '42',
  'text, nq': 'say "hi"\t\\ 你好',
  'letter, nq': 'a',
  'point, raw': '{Shop.Point}',
  'number, ac': '42',
};

describe('values that are read from memory', () => {
  const shared = debugOnce('display/Scalars', { breakAt: 'look' });

  for (const [kind, expected] of Object.entries(texts)) {
    it(`shows ${kind}`, async () => {
      const locals = await shared().locals();
      for (const [name, text] of Object.entries(expected)) {
        if (typeof text === 'string') assert.equal(locals[name], text, name);
        else assert.match(locals[name], text);
      }
    });
  }

  it('names types as C# does', async () => {
    const locals = await shared().localVariables();
    const shown = locals.filter(({ name }) => name in types).map(({ name, type }) => [name, type]);
    assert.deepEqual(Object.fromEntries(shown), types);
  });

  for (const [path, expected] of parts) {
    it(`opens ${path.join(' > ')}`, async () => {
      const rows = await shared().childVariables(...path);
      assert.deepEqual(lines(rows.filter(({ name }) => name !== 'Raw View')), expected);
    });
  }

  it('cuts a long string in the tree, and gives it whole for the clipboard', async () => {
    assert.match((await shared().variable('novel')).value, /^"x{4096}…" \(100003 characters\)$/);
    const { result } = await shared().evaluate('novel', { context: 'clipboard' });
    assert.equal(result, `"${'x'.repeat(100_000)}end"`);
  });

  it('follows format specifiers', async () => {
    for (const [expression, text] of Object.entries(formatted)) assert.equal(await shared().valueOf(expression), text);
  });

  it('shows hexadecimal when the client asks, or the watch above does', async () => {
    const program = shared();
    const expected = ['[0] = 0x01', '[1] = 0x02', '[2] = 0x03', '[3] = 0x04'];
    assert.deepEqual(lines(await program.expand(await program.variable('bytes'), { format: { hex: true } })), expected);
    assert.deepEqual(lines(await program.expand(await program.evaluate('bytes, h'))), expected);
  });

  it("reads the memory of an array's elements and of a pointer's target", async () => {
    const read = async (name: string, offset: number, count: number) => {
      const { memoryReference = '' } = await shared().variable(name);
      const body = await shared().client.request('readMemory', { memoryReference, offset, count });
      return { bytes: [...Buffer.from(body?.data ?? '', 'base64')], unreadable: body?.unreadableBytes };
    };
    assert.deepEqual(await read('bytes', 1, 3), { bytes: [2, 3, 4], unreadable: undefined });
    assert.deepEqual(await read('pointer', 0, 4), { bytes: [42, 0, 0, 0], unreadable: undefined });
    assert.deepEqual(await read('wild', 0, 8), { bytes: [], unreadable: 8 });
    await assert.rejects(shared().client.request('readMemory', { memoryReference: 'here', count: 1 }), /not a memory/);
  });

  it('gives each row an expression for its value', async () => {
    const program = shared();
    await assertEvaluateBack(program, await everyRow(program, await program.localVariables(), 1));
  });
});
