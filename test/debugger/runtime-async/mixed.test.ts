import assert from 'node:assert/strict';
import { asyncLayouts } from '../../../adapter/runtime/managed/async';
import { debug, type DebugOptions, runtimeMajor } from '../../support';
import { allStops } from '../../support/exceptions';
import { walk } from '../../support/walk';
import { belowLabel, localsOf, outline } from '../stacks/outline';

const launch = (ending: string, options: DebugOptions) =>
  debug('runtime-async/Mixed', { compile: { runtimeAsync: true }, launch: { args: [ending] }, ...options });

async function stopAt(marker: string, ending = 'Returns', when = 'id == 7') {
  const program = await launch(ending, { breakAt: marker, when });
  await program.setBreakpoints([]);
  return program;
}

const callers = ['recurse', 'recurse', 'passing', 'cleaning', 'machine', 'guarded'];

(runtimeMajor >= 11 ? describe : describe.skip)('a chain of runtime-async calls and state machines', () => {
  it('shows its callers, each with its own variables', async () => {
    const program = await stopAt('leaf');
    const frames = belowLabel(await program.stack());
    assert.deepEqual(outline(program, frames), [...callers, 'main']);
    const locals = await Promise.all(frames.slice(0, -1).map((frame) => localsOf(program, frame)));
    assert.deepEqual(new Set(locals.map(({ id }) => id)), new Set(['7']));
    assert.deepEqual([locals[0].depth, locals[1].depth, locals[2].note], ['1', '2', '"call 7"']);
  });

  for (const layout of Object.keys(asyncLayouts)) {
    it(`shows no wrong caller without the layout ${layout}`, async () => {
      const adapter = { env: { SHARPSTEP_ASSUMPTIONS_OFF: layout } };
      const program = await launch('Returns', { breakAt: 'leaf', adapter });
      const rows = outline(program, belowLabel(await program.stack()));
      const shown = rows.filter((row) => !row.startsWith('[Cannot be followed'));
      assert.deepEqual(shown, [...callers, 'main'].slice(0, shown.length));
      assert.ok(shown.length > callers.length || rows.length > shown.length, 'A chain that is cut short must say so.');
    });
  }

  it('is found on the heap while it is suspended', async () => {
    const program = await launch('Returns', { breakAt: 'opening' });
    const { chains, suspendedCalls } = await program.client.request('sharpstep/tasks', {});
    assert.deepEqual(outline(program, chains[0].stackFrames), ['gate', ...callers, 'main']);
    assert.deepEqual([chains.length, chains[0].count, suspendedCalls], [1, 12, 12 * 7 + 1]);
  });

  const routes: [title: string, from: string, ending: string, route: string][] = [
    [
      'is stepped out of, call by call',
      'leaf',
      'Returns',
      'out>recurse out>recurse out>passing out>cleaning out>machine out>guarded over>after-guarded',
    ],
    [
      'takes a step with an exception past calls that never run again',
      'throw',
      'Caught',
      'over>finally over>in-finally over>finally-end over>catch',
    ],
    ['takes a step out past the finally block of a call', 'in-finally', 'Caught', 'out>catch'],
    ['ends a step over an await that a library fails', 'library', 'Library', 'over>finally'],
  ];
  for (const [title, from, ending, route] of routes) {
    it(title, async () => {
      const program = await stopAt(from, ending);
      await walk(program, route, async () => assert.equal(await program.valueOf('id'), '7'));
      assert.equal(await program.runToEnd(), 0);
    });
  }

  it('keeps a step in its own call of a method that awaits itself', async () => {
    const program = await stopAt('recurse', 'Returns', 'id == 7 && depth == 2');
    await walk(program, 'over>after-recurse');
    assert.deepEqual([await program.valueOf('id * 10 + depth'), await program.valueOf('$ReturnValue')], ['72', '8']);
  });

  it('stops once, at the throw, only for an exception that none of its calls catches', async () => {
    assert.deepEqual(await allStops(await launch('Caught', {})), []);
    assert.deepEqual(await allStops(await launch('Uncaught', {})), ['userUnhandled at uncaught']);
  });
});
