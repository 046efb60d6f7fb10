import assert from 'node:assert/strict';
import { debug, debugOnce, type Program } from '../../support';

const run = async (program: Program, line: string): Promise<string> =>
  (await program.evaluate(line, { context: 'repl' })).result;

describe('calls in the program', () => {
  describe('take and give', () => {
    const program = debugOnce('calls/Calls', { breakAt: 'ready' });

    const results: [expression: string, shown: string][] = [
      ['Echo<int>(number)', '7'],
      ['Echo<double>(-1.5)', '-1.5'],
      ['Echo<float>(0.25f)', '0.25'],
      ['Echo<ulong>(ulong.MaxValue)', '18446744073709551615'],
      ['Echo<nint>(-3)', '-3'],
      ['Echo<bool>(true)', 'true'],
      ['Echo<decimal>(1.50m)', '1.50'],
      ['Echo<DayOfWeek>(day)', 'Friday'],
      ['Echo<string>("é\\0" + text)', '"é\\0abc"'],
      ['Echo<string>("")', '""'],
      ['Echo<string>(null)', 'null'],
      ['Echo<long?>(maybe)', '5'],
      ['Echo<short?>(4)', '4'],
      ['Echo<int?>(null)', 'null'],
      ['Echo<Tally>(tally).Label', '"local"'],
      ['Echo<List<int>>(list)', 'Count = 3'],
      ['Pair().Item2', '"two"'],
      ['Counter()', '4'],
      ['Describe(number)', '"Int32:7"'],
      ['Describe(day)', '"DayOfWeek:Friday"'],
      ['Describe(maybe)', '"Int64:5"'],
      ['Describe(tally)', '"Tally:local 0"'],
      ["Mix(true, 'x', -1, 2, -3, 4.5f, 5.5, 6.5m, 7, day)", '"True x -1 2 -3 4.5 5.5 6.5 7 Friday"'],
      ['Join(1, text, "new", null, tally)', '"1+abc+new++local 0"'],
      ['Add(1, 2, number)', '10'],
      ['Add()', '0'],
      ['Label(tallies[0])', '"item"'],
      ['LabelIn(account.Visits, 2)', '"field2"'],
      ['shape.Name()', '"circle"'],
      ['twice(4)', '8'],
      ['account.Copy().Owner', '"Ann2"'],
      ['Echo<int>(255).ToString("x")', '"ff"'],
      ['Echo<DayOfWeek>(day).ToString()', '"Friday"'],
      ['Echo<long?>(maybe).GetValueOrDefault()', '5'],
      ['Echo<Tally>(tally).ToString()', '"local 0"'],
      ['Echo<Tally>(tally).GetType().Name', '"Tally"'],
      ['Echo<Account>(new Account("Bo")).Owner', '"Bo"'],
      ['Describe(new TimeSpan(1, 2, 3))', '"TimeSpan:01:02:03"'],
      ["Echo<string>(new string('x', 3))", '"xxx"'],
      ['account.HasHome', 'true'],
      ['Join(account.Copy().Owner, Collect(), account.Owner, Collect())', '"Ann2+collected1+Ann+collected1"'],
    ];
    for (const [expression, shown] of results) {
      it(expression, async () => assert.equal(await run(program(), expression), shown));
    }

    it('runs each call of an expression once', async () => {
      const before = Number(await program().valueOf('Effects'));
      assert.equal(await run(program(), 'Echo<int>(1) + list.Count + Echo<int>(2)'), '6');
      assert.equal(await program().valueOf('Effects'), String(before + 2));
    });

    it('reads a variable before the calls that follow it', async () => {
      for (const expression of ['Effects + Echo<int>(0)', 'Add(Effects, Echo<int>(0))', 'Effects += Echo<int>(0)']) {
        const before = await program().valueOf('Effects');
        assert.equal(await run(program(), expression), before, expression);
      }
    });

    it('names the exception of a call that throws', async () => {
      await assert.rejects(run(program(), 'Fail()'), /InvalidOperationException: out of stock/);
    });

    it('gives a span as a result', async () => {
      assert.equal((await program().evaluate('Numbers()')).type, 'System.Span<int>');
    });

    it('runs no code for a hover', async () => {
      const before = await program().valueOf('Effects');
      assert.equal((await program().evaluate('Echo<int>(3)', { context: 'hover' })).result, '3');
      await assert.rejects(program().evaluate('account.HasHome', { context: 'hover' }), /without running code/);
      await assert.rejects(program().evaluate('list.Clear()', { context: 'hover' }), /returns nothing/);
      assert.equal(await program().valueOf('Effects'), before);
    });

    it('leaves no trace of a getter that it can interpret', async () => {
      assert.deepEqual(
        [await program().valueOf('account.Counting'), await run(program(), 'account.Counting')],
        ['1', '1'],
      );
    });

    const expanded = async (...names: [string, ...string[]]): Promise<string> => {
      const lazy = await program().variable(...names);
      assert.equal(lazy.presentationHint?.lazy, true);
      return (await program().expand(lazy))[0].value;
    };

    it('runs a lazy value when it is expanded', async () => {
      assert.equal(await expanded('account', 'HasHome'), 'true');
      assert.match(await expanded('account', 'Missing'), /DirectoryNotFoundException/);
    });

    it('runs a lazy value of an object that only the interpreter has made', async () => {
      assert.equal(await expanded('account', 'Receipt', 'IsFiled'), 'true');
    });

    it('enumerates a sequence that the interpreter cannot', async () => {
      const results = await program().expand(await program().evaluate('account.Folders, results'));
      assert.deepEqual(
        results.map(({ value }) => value),
        ['true', 'false'],
      );
    });
  });

  it('has the effects that are asked for in the console', async () => {
    const program = await debug('calls/Calls', { breakAt: 'ready', client: { supportsInvalidatedEvent: true } });
    assert.equal(await run(program, 'list.Add(4)'), '');
    assert.deepEqual((await program.waitForEvent('invalidated')).areas, ['variables']);
    for (const line of ['builder.Append("cd")', 'account.Deposit(2.5m)', 'tally.Bump()', 'First(span)']) {
      await run(program, line);
    }
    for (const struct of ['tallies[0]', 'account.Visits']) {
      await run(program, `${struct}.Bump()`);
      assert.equal(await program.valueOf(`${struct}.Count`), '1');
    }
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^1,2,3,4 abcd 2\.5 1 2$/m);
  });

  it('keeps references, results and frames across a call that moves the objects', async () => {
    const program = await debug('calls/Calls', { breakAt: 'ready' });
    const [account, list] = [await program.variable('account'), await program.variable('list')];
    const copy = await program.evaluate('account.Copy()');
    await run(program, 'Collect()');
    assert.notEqual((await program.variable('account')).memoryReference, account.memoryReference);
    const owner = async (parent: typeof copy | typeof account) =>
      (await program.expand(parent)).find(({ name }) => name === 'Owner')?.value;
    assert.deepEqual([await owner(account), await owner(copy)], ['"Ann"', '"Ann2"']);
    assert.equal((await program.expand(list))[2].value, '3');
    assert.equal((await program.stack())[0].id, program.topFrame.id);
  });

  it('does not stop for breakpoints, exceptions or Debugger.Break in a call, and steps on after it', async () => {
    const program = await debug('calls/Calls', { breakAt: ['ready', 'in-echo'], exceptionFilters: ['all'] });
    assert.equal(await run(program, 'Echo<int>(1) + Recover()'), '4');
    await assert.rejects(run(program, 'Fail()'), /out of stock/);
    await program.stepOver();
    assert.equal(program.marker, 'report');
    assert.equal(await program.runToEnd(), 0);
  });

  it('runs lazy values unasked with allowImplicitFuncEval', async () => {
    const launch = { expressionEvaluationOptions: { allowImplicitFuncEval: true } };
    const program = await debug('calls/Calls', { breakAt: 'ready', launch });
    assert.equal((await program.children('account')).HasHome, 'true');
  });
});
