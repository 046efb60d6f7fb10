import assert from 'node:assert/strict';
import { compile, debugOnce, type Program } from '../../support';

/** What is typed, and the text of the answer or a pattern for the error. A line builds on those of its own dialogue. */
const DIALOGUES: Record<string, [typed: string, shown: string | RegExp][]> = {
  'declares variables': [
    ['var big = orders.Where(order => order.Total > 6).ToList()', 'Count = 2'],
    ['big[1].Customer', '"Bo"'],
    ['int n = 5; n++; n * 2', '12'],
    ['n += numbers.Sum()', '12'],
    ['var n = "again";', '"again"'],
    ['var (low, high) = range', '8'],
    ['var pair = (Low: low, High: high);\npair.High - pair.Low', '6'],
    ['int.TryParse("12", out var parsed)', 'true'],
    ['parsed', '12'],
    ['var first = 3', /CS0128.*'first' is already defined/],
    ['Span<int> part = span[1..]', /cannot last for the run/],
  ],
  'keeps anonymous types and functions': [
    ['var rows = orders.Select(order => new { order.Id, order.Total }).ToList()', 'Count = 3'],
    ['rows.Contains(new { Id = 1, Total = 10m })', 'true'],
    ['int Square(int side) => side * side;', 'Square(int side)'],
    ['numbers.Sum(Square)', '14'],
    ['var above = numbers.Where(number => number > first); above.Count()', '2'],
  ],
  'shares a variable with the functions that capture it': [
    ['int ticks = 0; int Tick() => ++ticks;', 'Tick()'],
    ['Tick() + Tick()', '3'],
    ['ticks += 10', '12'],
    ['Tick()', '13'],
    ['void Raise() => first += 100;', 'Raise()'],
    ['var larger = numbers.Where(number => number > second); larger.Count()', '1'],
    ['Raise(); Raise(); first', '201'],
    ['first = second = 0', '0'],
    ['Raise()', ''],
    ['first + larger.Count()', '103'],
  ],
  'keeps constants, generic functions, dynamic and using variables': [
    ['const int Limit = 3', '3'],
    ['byte small = Limit; numbers.Max() switch { Limit => small, _ => 0 }', '3'],
    ['Limit = 4', /constant|CS0131/],
    ['T Second<T>(T[] items) => items[1];', ''],
    ['T[] Seconds<T>(T[] items) => [Second(items), Second(items)];', ''],
    ['Seconds(numbers).Sum()', '2'],
    ['dynamic loose = 20', '20'],
    ['loose + 1', '21'],
    ['using var reader = new StringReader("line"); 0', '0'],
    ['reader.ReadLine()', '"line"'],
    ['ref var alias = ref first', /cannot last for the run/],
  ],
  'runs statements': [
    ['foreach (var order in orders) kept += order.Id;', ''],
    ['kept', '6'],
    ['try { throw new Exception("pie"); } catch (Exception error) { text = error.Message; }', ''],
    ['text', '"pie"'],
    ['await Task.Run(() => first + 3)', '4'],
  ],
  'assigns to variables of every kind': [
    ['Swap(ref first, ref second)', ''],
    ['first * 10 + second++', '21'],
    ['counter.Add(numbers.Sum()); counter.Count', '6'],
    ['span[0] = numbers.Max(); span[..2].ToArray().Sum()', '8'],
    ['account.Number = account.Balance = numbers.Min()', '1'],
    ['GC.Collect(); cell = 7; captured = 8; GC.Collect();', ''],
    ['numbers[1] * 10 + read()', '78'],
  ],
  'runs each call once': [
    ['Next() + numbers.Count()', '4'],
    ['Next() > 0 && orders.Any() && numbers.Contains(3)', 'true'],
    ['Enumerable.Range(0, Next()).Sum()', '3'],
    ['Directory.GetFiles("/", "no such file").Count()', '0'],
    ['calls', '3'],
  ],
  "prefers an extension method to one of the object's runtime type": [
    ['account.Describe()', '"extension"'],
    ['account.Rate()', '2'],
    ['sequence.Reverse().First()', '3'],
    ['sequence.Reverse(), results', 'Count = 3'],
    ['sequence.First()', '1'],
  ],
  'takes format specifiers': [
    ['numbers.Sum(), h', '0x00000006'],
    ["text.Split('e').First(), nq", 't'],
  ],
  "gives the compiler's message, or the exception": [
    ['orders.Select(order => order.Totl)', /error CS1061: 'Order' does not contain a definition for 'Totl'/],
    ['missing + 1', /error CS0103: The name 'missing' does not exist in the current context$/],
    ['numbers.Where(number =>', /error CS1733: Expected expression$/],
    ['}', /error CS/],
    ['/* open', /error CS1035/],
    ['int early = 1; if (first > 0) return; early', /A 'return' here would skip the value/],
    ['this.ToString()', /error CS0026/],
    ['numbers.First(number => number > 100)', /InvalidOperationException: Sequence contains no matching element/],
  ],
};

const BIG = 'var big = orders.Where(order => order.Total > 6).ToList()';

const typeInto = async (program: Program, text: string, frameIndex = 0) =>
  (await program.evaluate(text, { context: 'repl', frameIndex })).result;

describe('the console', () => {
  const program = debugOnce('compiled/Desk', { breakAt: 'work', launch: { args: ['again'] } });
  const type = (text: string) => typeInto(program(), text);

  before(() => type(BIG));
  // Each test gets a new call of the method, with none of the changes that another has made.
  beforeEach(() => program().continue());

  for (const [ability, lines] of Object.entries(DIALOGUES)) {
    it(ability, async () => {
      for (const [typed, shown] of lines) {
        if (typeof shown === 'string') assert.equal(await type(typed), shown, typed);
        else await assert.rejects(type(typed), shown, typed);
      }
    });
  }

  it('gives results that open, with tuple names and an expression for each row', async () => {
    const result = await program().evaluate('orders.Select(order => (order.Id, order.Customer)).ToArray()');
    assert.equal(result.type, '(int Id, string Customer)[]');
    const [, second] = await program().expand(result);
    assert.equal(second.value, '(Id: 2, Customer: "Bo")');
    assert.equal(await program().valueOf(second.evaluateName ?? ''), second.value);
  });

  it('shares its variables with watches and hovers, but no statement', async () => {
    assert.equal(await program().valueOf('big.Sum(order => order.Id)'), '3');
    assert.equal((await program().evaluate('big.Count', { context: 'hover' })).result, '2');
    await assert.rejects(program().valueOf('var other = 1'), /error CS/);
  });

  it('is alone in giving effect to compiled code that does not assign', async () => {
    for (const context of ['hover', 'clipboard']) {
      assert.equal((await program().evaluate('numbers.Sum(number => Next())', { context })).result, '6');
      assert.equal((await program().evaluate('numbers.Sum(number => calls += 2)', { context })).result, '12');
      for (const expression of ['calls++', 'calls = 3', 'orders.ForEach(order => Next())'])
        await assert.rejects(program().evaluate(expression, { context }), /cannot assign|returns nothing/);
    }
    assert.match(await program().valueOf('numbers.Sum(number => Next())'), /^6 \(no effect: enter it in the console/);
    assert.equal(await type('calls'), '0');
    assert.equal(await program().valueOf('numbers.Sum(number => ++calls)'), '6');
    assert.equal(await type('numbers.Sum(number => Next())'), '15');
    assert.equal(await type('calls'), '6');
  });

  const completions: [text: string, offered: string[], left: string[]][] = [
    ['', ['orders', 'big', 'calls', 'Next', 'Order', 'Console'], []],
    ['1 + fi', ['first', 'File'], ['second']],
    ['orders.', ['Count', 'Add', 'Where'], ['first', 'Doubled']],
    ['orders.Where(order => order.', ['Customer', 'Total'], ['Count']],
    ['numbers.Sum().Dou', ['Doubled'], []],
    ['} ', [], ['first']],
    ['range.', ['Low', 'High'], []],
    ['Console.Wr', ['Write', 'WriteLine'], ['ReadLine']],
    ['System.Te', ['Text'], []],
  ];
  for (const [text, offered, left] of completions) {
    it(`completes "${text}"`, async () => {
      const request = { text: `${text})`, column: text.length + 1, frameId: program().topFrame.id };
      const labels = (await program().client.request('completions', request)).targets.map(({ label }) => label);
      assert.deepEqual(
        [...offered, ...left].filter((name) => labels.includes(name)),
        offered,
      );
    });
  }

  it('counts the start of a completion from 0, and leaves it out where bytes and characters differ', async () => {
    const placeIn = async (text: string) => {
      const request = { text, column: text.length + 1, frameId: program().topFrame.id };
      const [{ start, length }] = (await program().client.request('completions', request)).targets;
      return [start, length];
    };
    assert.deepEqual(await placeIn('orders.Cou'), [7, 3]);
    assert.deepEqual(await placeIn('orde'), [0, 4]);
    assert.deepEqual(await placeIn('"größe".Len'), [undefined, 3]);
  });
});

describe('the console at later stops', () => {
  const launch: { args?: string[] } = {};
  const withPlugin = async () => {
    launch.args = [(await compile('compiled/Plugin', { library: true })).dll];
    return compile('compiled/Desk');
  };
  const program = debugOnce(withPlugin, {
    breakAt: ['work', 'inner', 'caught'],
    functionBreakpoints: ['Plugin.Run'],
    launch,
  });
  const type = (text: string, frameIndex = 0) => typeInto(program(), text, frameIndex);

  before(async () => {
    await type(BIG);
    await type('var rows = orders.Select(order => new { order.Id, order.Total }).ToList()');
    await type('int Square(int side) => side * side;');
    await type('var above = numbers.Where(number => number > first)');
    await type('foreach (var order in orders) kept += order.Id;');
  });

  it('keeps its variables at a later stop', async () => {
    await program().continueTo('inner');
    assert.equal(await type('GC.Collect(); big.Last().Id + rows.Count + Square(3)'), '14');
    assert.equal(await type('above.Count()'), '2');
  });

  it('reads and changes an awaiting frame', async () => {
    await program().continueTo('inner');
    const outer = (await program().stack()).findIndex(({ name }) => name.includes('Outer'));
    assert.equal(await type('size = names.Sum(name => name.Length * size)', outer), '15');
    await program().continue();
    await program().waitForOutput('size 15 of 2');
  });

  it('knows $exception', async () => {
    await program().continueTo('caught');
    assert.equal(
      await type('string.Join("$x", $exception.InnerExceptions.Select(each => each.Message))'),
      '"disk$xlate"',
    );
  });

  it('means the copy of a plug-in that the frame is in, and lets each unload', async () => {
    await program().continueTo('caught');
    for (const name of ['first', 'second']) {
      await program().continue();
      await program().stepOver();
      await program().stepOver();
      assert.equal(await type('Notes.Single(note => note == new Note(name)).Text'), `"${name}"`);
      assert.equal(await type('big.Sum(order => order.Id)'), '3');
    }
    const { modules } = await program().client.request('modules', {});
    const told = [
      ...modules,
      ...program()
        .events('module')
        .map(({ module }) => module),
    ];
    assert.deepEqual(
      told.filter(({ name }) => /sharpstep/i.test(name)),
      [],
    );
    await program().runToEnd();
    assert.match(program().output.stdout, /^kept 6$/m);
    assert.match(program().output.stdout, /^still loaded: 0$/m);
  });
});
