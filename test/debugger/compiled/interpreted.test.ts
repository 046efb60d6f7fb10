// No func-eval can start at these stops, so whatever gets an answer was interpreted.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debugOnce, type DebugOptions, eventually, type Program, temporaryDirectory } from '../../support';

/** Pauses until the thread is found in its sleep, and gives a way to evaluate in the frame of a method. */
function pausedInSleep(options?: DebugOptions['compile'], env = {}) {
  const file = path.join(temporaryDirectory(), 'wake');
  const program = debugOnce(() => compile('compiled/Asleep', options), {
    launch: { args: [file], justMyCode: false, stopAtEntry: true, env },
    client: { supportsProgressReporting: true },
  });
  before(async () => {
    await program().resume();
    await program().waitForOutput('asleep');
    const isAsleep = async (paused: Program): Promise<boolean> => {
      await paused.pause();
      // From .NET 11 on, the wait itself is managed code.
      const frames = await paused.stack();
      return frames.some(({ name }) => name.includes('Thread.Sleep')) || paused.resume().then(() => false);
    };
    assert.ok(await eventually(() => isAsleep(program())));
  });
  const frameIn = async (method: string): Promise<number> =>
    (await program().stack()).find(({ name }) => name.includes(method))?.id ?? assert.fail(method);
  const evaluate = async (expression: string, context = 'watch', method = 'Mill.Sleep') =>
    program().client.request('evaluate', { expression, context, frameId: await frameIn(method) });
  const shown = async (...args: Parameters<typeof evaluate>): Promise<string> => (await evaluate(...args)).result;
  return { program, frameIn, evaluate, shown, wake: () => fs.writeFileSync(file, '') };
}

/** None of them changes the program, though most write to a cache or an iterator of its. */
const QUERIES: [expression: string, shown: string][] = [
  ['items.First() + items.Sum()', '9'],
  ['string.Join(",", items.Order())', '"1,2,3"'],
  ['(from item in items where item > 1 select $"{item:D2}").Last()', '"02"'],
  ['odd.Count() + odd.Max() + steps.Sum() + steps.Sum()', '11'],
  ['ages.Keys.Count(name => digits.IsMatch(name + ages[name]))', '2'],
  ['boxed switch { Order { Id: 1, Total: var total } => total, _ => -1 }', '919'],
  ['Orders.Take(2).Select(order => new { order.Label }).Last()', '{ Label = "c19/1" }'],
  ['items is [3, .. var rest] && rest.Count == 2', 'true'],
  ['digits.Match("a12").Value + 1.5.ToString("N1", new System.Globalization.CultureInfo(""))', '"121.5"'],
];

describe('compiled expressions after a pause', () => {
  const { program, frameIn, evaluate, shown, wake } = pausedInSleep();

  it('have one value in a watch, a hover and the console', async () => {
    for (const [expression, value] of QUERIES) {
      for (const context of ['watch', 'hover', 'repl'])
        assert.equal(await shown(expression, context), value, `${expression} in ${context}`);
    }
  });

  it('mean in a hover what they do at its place', async () => {
    const { path: file, line, column } = program().fixture.marker('query');
    const hover = async (expression: string, method: string) => {
      const request = { expression, source: { path: file }, line, column, frameId: await frameIn(method) };
      return (await program().client.request('evaluate', { ...request, context: 'hover' })).result;
    };
    assert.equal(await hover('items.Where(item => item % 2 == 1).Sum()', 'Mill.Sleep'), '4');
    await assert.rejects(hover('items.Where(item => item % 2 == 1).Sum()', '.Hold'), /'items' at that place/);
  });

  it('work in generic and awaiting frames', async () => {
    const generic = 'typeof(T).Name + typeof(TKey).Name + contents.Count(each => index.Values.Contains<T>(each))';
    assert.equal(await shown(generic, 'hover', '.Hold'), '"OrderString1"');
    assert.equal(await shown('names.Sum(name => name.Length)', 'hover', 'AwaitAsync'), '7');
  });

  it('give results and exceptions as the program would', async () => {
    const rows = await program().expand(await evaluate('items.Select(item => (item, Twice: item * 2)).ToList()'));
    assert.equal(rows[1].value, '(item: 1, Twice: 2)');
    await assert.rejects(shown('items.Single()'), /InvalidOperationException: Sequence contains more than one/);
    await assert.rejects(
      shown('items.Sum(item => File.ReadAllText(file).Length)'),
      /none can run now.* interpreted either, as it/,
    );
    await assert.rejects(
      shown('((Func<Func<int>>)(() => { int Deep() => Deep() + 1; return Deep; }))()()'),
      /recurses without end/,
    );
  });

  it('change nothing, and say so where a change was wanted', async () => {
    const removal = 'items.RemoveAll(item => item > 1)';
    assert.equal(await shown(removal, 'hover'), '2');
    assert.match(await shown(removal), /^2 \(no effect/);
    assert.match(await shown('items.Sum(item => ++Calls)'), /^6 \(no effect: no code can run now/);
    for (const line of [
      removal,
      'items.ForEach(item => Next())',
      'items.Sum(item => Next())',
      'steps.GetEnumerator().MoveNext() && Next() > items.Min()',
      'Monitor.TryEnter(items.Count(_ => true) > 0 ? boxed : items)',
    ])
      await assert.rejects(shown(line, 'repl'), /none can run now/, line);
    assert.equal(await shown('items.Count + Calls'), '3');
  });

  it('take 100,000 items, and sort them as LINQ does', async () => {
    assert.equal(await shown('Numbers.Where(n => n % 2 == 0).Sum(n => (long)n)', 'hover'), '2499981672');
    assert.equal(await shown('Triangle(300_000)', 'hover'), '45000150000');
    // A comparer of the user's own gets LINQ's sort, and the default one the debugger's.
    const sorted = (comparer: string): string =>
      `Orders.Take(600).OrderByDescending(order => order.Customer${comparer}).ThenBy(order => order.Total % 7).Select(order => order.Id)`;
    assert.equal(
      await shown(`${sorted('')}.SequenceEqual(${sorted(', Comparer<string>.Create(string.Compare)')})`),
      'true',
    );
  });

  it('report their progress, and can be cancelled', async () => {
    const expression = 'Enumerable.Range(0, int.MaxValue).Count(n => n < 0)';
    const refusal = assert.rejects(
      program().client.request('evaluate', { expression, context: 'watch', frameId: await frameIn('Mill.Sleep') }),
      /cancelled/,
    );
    const started = () =>
      program()
        .events('progressStart')
        .filter(({ title }) => title === 'Evaluating');
    const earlier = started().length;
    await program().waitUntil('progress', () => started().length > earlier);
    const { progressId, cancellable } = started()[earlier];
    assert.equal(cancellable, true);
    await program().client.request('cancel', { progressId });
    await refusal;
    await program().waitUntil('its end', () =>
      program()
        .events('progressEnd')
        .some((each) => each.progressId === progressId),
    );
  });

  it("declare the console's variables, of which the plain ones outlast the pause", async () => {
    const lines = [
      ['var large = items.Where(item => item > 1).Select(item => new { Item = item }).ToList()', 'Count = 2'],
      ['large.Add(new { Item = 9 })', ''],
      ['var total = 0; var first = Orders[0]; var text = string.Concat(items);', '"312"'],
      ['foreach (var each in large) total += each.Item;', ''],
      ['int Bump() => ++total;', 'Bump()'],
      ['Bump() + Bump()', '31'],
    ];
    for (const [line, value] of lines) assert.equal(await shown(line, 'repl'), value, line);
    assert.equal(await shown('large.Count + total', 'hover'), '19');
    assert.equal(await shown('large.Sum(each => each.Item) + weight', 'watch', '.Hold'), '19');

    await program().setBreakpoints('awake');
    wake();
    await program().continue();
    assert.equal(await shown('total + text + first.Customer'), '"16312c0"');
    assert.equal(await shown('GC.Collect(); text.Length + total + first.Id + items.Sum()', 'repl'), '25');
    await assert.rejects(shown('large.Count'), /'large' was declared while no code could run/);
    await program().runToEnd();
    assert.match(program().output.stdout, /^3,1,2 after 0 calls$/m);
  });
});

describe('compiled expressions in optimized code', () => {
  // Without tiers the code is optimized from its first call on, and keeps its variables in registers.
  const { shown } = pausedInSleep({ optimize: true }, { DOTNET_TieredCompilation: '0' });

  it('use its variables wherever they are, and its type arguments', async () => {
    assert.equal(await shown('items.Sum(item => item * file.Length) / file.Length'), '6');
    assert.equal(await shown('index.Select(each => typeof(T).Name + weight).First()', 'hover', '.Hold'), '"Order5"');
    assert.equal(await shown('index.Keys.Single(each => each is TKey)', 'hover', '.Hold'), '"first"');
    assert.equal(await shown('typeof(TKey).Name', 'hover', '.Hold'), '"String"');
  });
});
