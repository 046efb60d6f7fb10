import assert from 'node:assert/strict';
import { debug, debugOnce, runtimeMajor } from '../../support';
import { asyncLabel, belowLabel, outline } from './outline';

const fork = (branch: number) => `[Forks: several await this call; branch ${branch}]`;

/** The scenario of the fixture, and the awaiting callers of its leaf. */
const shapes: [what: string, scenario: string, callers: (string | RegExp)[]][] = [
  ['plain awaits, each at its own among several', 'Plain', ['middle', 'plain', 'main']],
  ['a ValueTask', 'Value', ['value-middle', 'value', 'main']],
  ['pooled ValueTasks and AsTask', 'Pooled', ['pooled-inner', 'pooled-outer', 'pooled', 'main']],
  ['an async iterator', 'Iterator', ['items', 'iterator', 'main']],
  ['WhenAll', 'All', ['all', 'main']],
  ['WhenAny', 'Any', ['any', 'main']],
  ['WaitAsync', 'Timed', ['timed', 'main']],
  ['ContinueWith and Unwrap', 'Continued', ['continued', 'main']],
  ['a custom awaiter', 'Custom', ['custom', 'main']],
  ['Task.Run', 'Run', ['in-run', 'run', 'main']],
  ['Parallel.ForEachAsync', 'Loop', ['in-loop', /Parallel.*lambda/, 'loop', 'main']],
  ['a synchronization context', 'Context', ['context', 'main']],
  ['a scheduler', 'Scheduler', ['context', 'main']],
  ['a fork', 'Shared', [fork(1), 'first', 'shared', 'main', fork(2), 'second', '[Joins a caller that is shown above]']],
  ['a long chain, to a cut', 'Deep', [...Array<string>(50).fill('descend'), '[Cut: more than 50 awaiting callers]']],
  ['to an unknown IValueTaskSource', 'Source', ['middle', '[Cannot be followed: a callback of OwnSource comes next]']],
  ['to a TaskCompletionSource', 'Detached', ['complete', '[Cannot be followed: nothing awaits this call directly]']],
  [
    'to the call itself, if nothing awaits it',
    'Forgotten',
    ['[Cannot be followed: nothing awaits this call directly]'],
  ],
  ['to a builder of its own', 'Built', ['job', '[Cannot be followed: its builder is JobBuilder]']],
  ['to an async void method', 'Void', ['handle']],
  ['to a blocked thread', 'Blocking', ['middle', fork(1), /^\[Blocks Waiter, /, fork(2), 'main']],
  ['lambdas, local functions and generics', 'Names', ['keep', 'in-lambda', 'local', 'names', 'main']],
];
if (runtimeMajor >= 9) shapes.push(['WhenEach', 'Each', [/WhenEach/, 'each', 'main']]);

describe('awaiting callers', () => {
  for (const optimize of [false, true]) {
    describe(optimize ? 'in a Release build' : 'in a Debug build', () => {
      const launch = { args: shapes.map(([, scenario]) => scenario), justMyCode: !optimize };
      const stacks: string[][] = [];
      const stopped = debugOnce('stacks/Awaits', { breakAt: 'leaf', compile: { optimize }, launch });
      before(async () => {
        const program = stopped();
        do {
          if (stacks.length > 0) await program.continue();
          stacks.push(outline(program, belowLabel(await program.stack())));
        } while (stacks.length < shapes.length);
      });

      for (const [index, [what, , callers]] of shapes.entries()) {
        it(`follows ${what}`, () => {
          const matched = (row: string, at: number) =>
            callers[at] instanceof RegExp && callers[at].test(row) ? callers[at] : row;
          assert.deepEqual(stacks[index].map(matched), callers);
        });
      }
    });
  }

  it('shows each call once, whether it is on the real stack, finished, or awaiting', async () => {
    const program = await debug('stacks/Awaits', { breakAt: 'helper', launch: { args: ['Nested'] } });
    // Only newer runtimes start a thread in managed code.
    const stack = outline(program, await program.stack()).filter((row) => !row.includes('StartCallback'));
    assert.deepEqual(stack, [
      ...['helper', 'bottom', 'recurse', 'recurse', 'resumed'],
      '[External Code] TaskCompletionSource.SetResult',
      ...['open', asyncLabel, 'nested', 'main'],
    ]);
  });

  it('shows who awaits a task whose delegate is not async', async () => {
    const program = await debug('stacks/Awaits', { breakAt: 'in-work', launch: { args: ['Work'] } });
    assert.deepEqual(outline(program, await program.stack()), [
      'in-work',
      '[External Code]',
      asyncLabel,
      'work',
      'main',
    ]);
  });

  it('has no label while every caller is on the real stack', async () => {
    const program = await debug('stacks/Awaits', { breakAt: 'middle', launch: { args: ['Plain'] } });
    assert.deepEqual(outline(program, await program.stack()), ['middle', 'plain', 'main']);
  });

  const early: [what: string, scenario: string, breakAt: string, callers: string[]][] = [
    ['shows the callers of a call', 'Early', 'leaf', ['early-middle', 'early']],
    ['shows the caller of Task.Run', 'EarlyWork', 'helper', ['early-work']],
    ['shows the callers of a lambda in Task.Run', 'EarlyRun', 'leaf', ['early-lambda', 'early-run']],
    ['shows none that only started the call', 'Unrelated', 'leaf', []],
  ];
  for (const [what, scenario, breakAt, callers] of early) {
    it(`${what}, where the thread that started it has yet to suspend`, async () => {
      const program = await debug('stacks/Awaits', { breakAt, launch: { args: [scenario] } });
      const placed = belowLabel(await program.stack()).filter(({ source }) => source);
      assert.deepEqual(
        outline(program, placed).filter((row) => row !== 'main'),
        callers,
      );
    });
  }

  for (const optimize of [false, true]) {
    it(`can be changed, and outlast a collection, in a ${optimize ? 'Release' : 'Debug'} build`, async () => {
      // Optimized code can make no call, so the collection is made by a frame that is not.
      const launch = { args: ['Names'], justMyCode: false, suppressJITOptimizations: true };
      const program = await debug('stacks/Awaits', { breakAt: 'leaf', compile: { optimize }, launch });
      const [{ id: frameId }] = belowLabel(await program.stack());
      const evaluate = async (expression: string) =>
        (await program.client.request('evaluate', { expression, frameId, context: 'repl' })).result;

      assert.notEqual(await evaluate('Collect()'), '0');
      assert.equal(await evaluate('shelf[0] + count'), '"pear7"');
      await evaluate('item = "plum"');
      await program.runToEnd();
      assert.match(program.output.stdout, /^plum 7 /);
    });
  }

  describe('as frames', () => {
    const stopped = debugOnce('stacks/Awaits', { breakAt: 'leaf', launch: { args: ['Names'] } });
    const indexOf = async (marker: string) => outline(stopped(), await stopped().stack()).indexOf(marker);

    it('bear the names that the user wrote', async () => {
      assert.deepEqual(
        belowLabel(await stopped().stack()).map(({ name }) => name),
        [
          'Awaits.Store<string>.Keep<int>(string item, int count)',
          'Awaits.Names.lambda(string text)',
          'Awaits.Names.Local()',
          'Awaits.Names()',
          'Awaits.Main(string[] args)',
        ],
      );
    });

    it('have this, the arguments, and the locals in scope at the await', async () => {
      const locals = await stopped().locals(await indexOf('keep'));
      const { item, count, shelf, captured, round, limit } = locals;
      assert.deepEqual([item, count, shelf, captured, round, limit], ['"pear"', '7', 'Count = 1', '5', '4', '3']);
      assert.deepEqual(Object.keys(locals).sort(), 'captured count item limit read round shelf this'.split(' '));
    });

    it('come under a label that has no variables', async () => {
      const { id: frameId } = await stopped().frame(await indexOf(asyncLabel));
      assert.deepEqual(await stopped().client.request('scopes', { frameId }), { scopes: [] });
    });

    it('evaluate expressions', async () => {
      const keep = await indexOf('keep');
      assert.equal(await stopped().valueOf('capacity * round + shelf[0].Length + limit', keep), '55');
      assert.equal(await stopped().valueOf('atGate.CurrentCount', keep), '0');
      assert.equal(await stopped().valueOf('name', await indexOf('main')), '"Names"');
      await assert.rejects(stopped().valueOf('later', keep), /later/);
    });

    it('are the same page by page as all at once', async () => {
      const whole = await stopped().stack();
      const pages = await Promise.all(whole.map((_, startFrame) => stopped().stack({ startFrame, levels: 1 })));
      assert.deepEqual(pages.flat(), whole);
      assert.equal(new Set(whole.map(({ id }) => id)).size, whole.length);
    });

    it('show the values of their arguments on request', async () => {
      const [keep] = belowLabel(await stopped().stack({ format: { parameterNames: true, parameterValues: true } }));
      assert.equal(keep.name, 'Awaits.Store<string>.Keep<int>(item = "pear", count = 7)');
    });
  });
});
