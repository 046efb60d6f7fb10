import assert from 'node:assert/strict';
import { compile, debug, type DebugOptions, type Program } from '../../support';
import { markedLine } from '../../support/decompiled';
import { walk } from '../../support/walk';

interface Options extends DebugOptions {
  symbols?: 'none';
}

async function stopAt(scenario: string, marker: string, { symbols, ...options }: Options = {}): Promise<Program> {
  const references = [await compile('stepping/Relay', { library: true, optimize: true, symbols })];
  const fixture = await compile('stepping/Callbacks', { references, ...options.compile });
  const program = await debug(fixture, { breakAt: marker, launch: { args: [scenario], ...options.launch } });
  await program.setBreakpoints([]);
  return program;
}

const withLibraries = { launch: { justMyCode: false } };

describe('stepping through code that a library calls back', () => {
  it('stops before each call of a lambda, and not in the property that it reads', async () => {
    const program = await stopAt('Query', 'query');
    const reads: string[] = [];
    await walk(program, 'in>where in>select in>where in>select in>query', async () => {
      reads.push(await program.valueOf('Item.Reads'));
    });
    assert.deepEqual(reads, ['0', '0', '1', '1', '2']);
  });

  const routes: [title: string, scenario: string, from: string, route: string, options?: Options][] = [
    [
      'goes from a lambda to its next call by a step over',
      'Counted',
      'count',
      'in>test over>test over>test over>count',
    ],
    ['leaves the remaining calls by a step out', 'Counted', 'count', 'in>test out>count over>counted'],
    [
      'stops at each call in a Release build',
      'Counted',
      'count',
      'in>test in>test in>test',
      { compile: { optimize: true } },
    ],
    ['passes a property that is read 100,000 times', 'Serialized', 'serialize', 'in>serialized'],
    ['passes the methods of a library that keep steps out', 'Formatted', 'format', 'in>describe', withLibraries],
    [
      "stops at each call of a library's own lambda",
      'Totalled',
      'call-total',
      'in>total in>doubled in>doubled in>doubled',
      withLibraries,
    ],
    [
      'finds a callback that a library hands to the framework',
      'Relayed',
      'call-each',
      'in>each in>print in>print',
      withLibraries,
    ],
    ['gets out of long loops that keep steps out', 'Looped', 'loop', 'in>sum in>looped', withLibraries],
    [
      "stops at an async lambda's next call, which the library makes once the first has ended",
      'Resumed',
      'twice',
      'in>work in>delay in>worked in>work in>delay in>worked in>twice in>resumed',
    ],
  ];
  for (const [title, scenario, from, route, options] of routes) {
    it(title, async () => {
      const program = await stopAt(scenario, from, options);
      await walk(program, route);
      assert.equal(await program.runToEnd(), 0);
    });
  }

  it('stops at the start of the first method of a decompiled library that admits steps', async () => {
    const program = await stopAt('Formatted', 'format', { ...withLibraries, symbols: 'none' });
    await program.stepIn();
    assert.match(program.topFrame.name, /^Relay\.Describe\(/);
    assert.match((await markedLine(program)) ?? '', /GetProperty\("Size"\)/);
  });
});
