import assert from 'node:assert/strict';
import path from 'node:path';
import { compile, debug, debugOnce, start, isRuntimeAsync } from '../../support';
import { allStops } from '../../support/hits';
import { walk } from '../../support/walk';

const places = 'breakpoints/Places';

describe('where a breakpoint binds', () => {
  const lines: [title: string, breakAt: string | string[], stops: string[]][] = [
    ['in a lambda of several lines, and not on the statement around it', 'in-lambda', ['in-lambda', 'in-lambda']],
    ['on the statement of a line that also has a lambda', 'select', ['select']],
    ['by its column, in a one-line lambda', 'one-line-lambda', ['one-line-lambda', 'one-line-lambda']],
    ['in a lambda on a later line of a statement', 'where', ['where', 'where']],
    [
      'in every constructor, for an initialiser of any part',
      ['initialiser', 'other-part-initialiser', 'other-part'],
      ['other-part-initialiser', 'initialiser', 'other-part-initialiser', 'initialiser', 'other-part'],
    ],
    [
      'in async methods, iterators and local functions',
      ['after-await', 'iterator', 'local-function'],
      ['after-await', 'iterator', 'local-function'],
    ],
    ['in each instantiation of generic code', 'put', ['put', 'put']],
    ['in the right one of two files with one name', 'south', ['south']],
  ];
  for (const [title, breakAt, stops] of lines) {
    it(title, async () => assert.deepEqual(await allStops(await start(places, { breakAt })), stops));
  }

  it('in each member that shares its line, but in no lambda of theirs', async () => {
    const program = await start('breakpoints/Members', { breakAt: ['age', 'greet'] });
    assert.deepEqual(await allStops(program, () => `${program.marker} in ${program.topFrame.name}`), [
      'age in Person.Person()',
      'greet in Person.Person()',
      'age in Person.Age.get()',
      'age in Person.Age.set(int value)',
    ]);
  });

  const functions: [names: string[], stops: string[]][] = [
    [['Load'], ['load-int', 'load-many']],
    [['Program.Load(System.Int32)', 'Other.Load'], ['load-int']],
    [['Depot.Program.Load(string name, List<int>, out int?)'], ['load-many']],
    [
      ['Shelf<T>.Put', 'Ship', 'FetchAsync()', 'Main.Local'],
      ['put', 'put', 'ship', 'fetch', 'local-open'],
    ],
    [['Crate.Weight'], ['weight']],
    [
      ['Places.dll!Crate.Weight', 'Other!Load', 'global::Depot.IShip.Ship'],
      ['weight', 'ship'],
    ],
  ];
  for (const [functionBreakpoints, stops] of functions) {
    it(`at the functions ${functionBreakpoints.join(' and ')}`, async () => {
      const program = await start(places, { functionBreakpoints });
      assert.deepEqual(await allStops(program), stops);
      assert.ok(program.events('stopped').every(({ reason }) => reason === 'function breakpoint'));
    });
  }

  it('in a file that #line names', async () => {
    const program = await debug(places, { breakAt: 'select' });
    const page = path.join(path.dirname(program.fixture.marker('select').path), 'Page.razor');
    await program.client.request('setBreakpoints', { source: { path: page }, breakpoints: [{ line: 2 }] });
    await program.continue();
    assert.deepEqual([program.topFrame.source?.path, program.line], [page, 2]);
  });

  describe('as the answer tells', () => {
    const program = debugOnce(places, { launch: { stopAtEntry: true } });
    const lineOf = (marker: string) => program().fixture.marker(marker).line;

    for (const [asked, bound] of [
      ['gap', 'crates'],
      ['gap-in-lambda', 'in-lambda'],
      ['query-end', 'query'],
    ]) {
      it(`moves from ${asked} to ${bound}`, async () => {
        const [{ verified, line }] = await program().setBreakpoints(asked);
        assert.deepEqual({ verified, line }, { verified: true, line: lineOf(bound) });
      });
    }

    it('says why a line, a file or a name has none', async () => {
      const { client, fixture } = program();
      const refusal = async (file: string, line: number) => {
        const { breakpoints } = await client.request('setBreakpoints', {
          source: { path: file },
          breakpoints: [{ line }],
        });
        assert.equal(breakpoints[0].verified, false);
        return breakpoints[0].message ?? '';
      };
      assert.match(await refusal(fixture.marker('north').path, 500), /Util.cs has no code at or after line 500/);
      assert.match(await refusal('/nowhere/Other.cs', 1), /No module loaded so far has symbols for Other.cs/);
      const { breakpoints } = await client.request('setFunctionBreakpoints', {
        breakpoints: [{ name: 'Nope' }, { name: '1 + (' }],
      });
      assert.match(breakpoints[0].message ?? '', /has a method Nope/);
      assert.match(breakpoints[1].message ?? '', /does not name a method/);
    });

    it('lists the places that a line has', async () => {
      const lambda = program().fixture.marker('one-line-lambda');
      const { breakpoints } = await program().client.request('breakpointLocations', {
        source: { path: lambda.path },
        line: lambda.line,
      });
      assert.deepEqual(
        breakpoints.map(({ column }) => column),
        [9, lambda.column],
      );
    });
  });
});

describe('breakpoints in assemblies that are loaded later', () => {
  async function host(mode: string, symbols: 'portable' | 'embedded' = 'portable') {
    const plugin = await compile('breakpoints/Plugin', { library: true, symbols });
    const compileOptions = { references: [plugin] };
    return start('breakpoints/Host', {
      compile: compileOptions,
      breakAt: 'plugin',
      launch: { args: [mode, plugin.dll] },
    });
  }

  it('wait for the module, and work in every copy of it', async () => {
    const program = await host('copies');
    const texts = await allStops(program, async () => {
      await walk(program, 'over>plugin-return');
      return program.valueOf('text');
    });
    assert.deepEqual(texts, ['"round 1"', '"round 2"']);
    assert.equal(program.breakpoints[0].verified, true);
  });

  it('bind in an assembly that has no file', async () => {
    assert.deepEqual(await allStops(await host('bytes', 'embedded')), ['plugin']);
  });

  it('bind in an assembly that is loaded from bytes along with its symbols', async () => {
    assert.deepEqual(await allStops(await host('bytes-with-pdb')), ['plugin']);
  });

  it('unbind on unload, and do not keep the context alive', async () => {
    const program = await host('unload');
    const rounds = await allStops(program, async () => {
      await walk(program, 'over>plugin-return');
      return (await program.locals()).round;
    });
    assert.deepEqual(rounds, ['1', '2']);
    assert.equal(program.output.stdout, 'collected\ncollected\n');
    const states = program.events('breakpoint').map(({ breakpoint }) => breakpoint.verified);
    assert.deepEqual(states.slice(states.indexOf(true)), [true, false, true, false]);
  });

  it('bear code that the program emits', async () => {
    const program = await debug('breakpoints/Host', {
      breakAt: 'receive',
      launch: { args: ['emit', ''], justMyCode: false },
    });
    assert.equal((await program.frame(1)).name, 'Proxy.Forward');
    assert.match((await program.variable('proxy')).value, /Made\.Proxy/);
    assert.equal(await program.runToEnd(), 0);
  });
});

describe('a Release build', () => {
  it('says that a breakpoint may not hit, and that a value is gone', async () => {
    const program = await debug('Basics', {
      compile: { optimize: true },
      breakAt: 'after-loop-call',
      launch: { env: { DOTNET_TieredCompilation: '0' } },
    });
    assert.match(program.breakpoints[0].message ?? '', /Basics.dll is optimized.*suppressJITOptimizations/);
    assert.match((await program.locals()).cart, /optimized away/);
    await program.stepOver();
    assert.equal(program.topFrame.name, 'Program.Main(string[] args)');
  });

  for (const suppressJITOptimizations of [true, false]) {
    it(`does not show a variable that an await has dropped as 0, ${suppressJITOptimizations ? 'without' : 'with'} the JIT's optimizations`, async () => {
      const program = await debug('breakpoints/Resumed', {
        compile: { optimize: true },
        breakAt: ['before', 'after'],
        launch: { suppressJITOptimizations },
      });
      assert.equal((await program.locals()).dropped, '5');
      await program.continue();
      const { dropped, given, kept, zero, none, this: self } = await program.locals();
      // A runtime-async method keeps all its variables unless the JIT optimizes.
      assert.match(dropped, isRuntimeAsync && suppressJITOptimizations ? /^5$/ : /optimized away/);
      assert.match(given, /^4$|optimized away/);
      assert.notEqual(self, 'null');
      assert.deepEqual([kept, zero, none], ['6', '0', '0']);
    });
  }

  it('says why a module without symbols has no breakpoints', async () => {
    const program = await debug('Basics', { compile: { symbols: 'none' }, breakAt: 'loop' });
    assert.match(program.breakpoints[0].message ?? '', /Basics.dll has no symbols: it was built without symbols/);
  });
});
