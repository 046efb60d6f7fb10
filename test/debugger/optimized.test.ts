import assert from 'node:assert/strict';
import { compile, debug, type DebugOptions } from '../support';
import { attachTo, runUndebugged } from '../support/undebugged';

const fixture = 'variables/Optimized';
const release: DebugOptions = { compile: { optimize: true }, launch: { justMyCode: false } };
const unavailable = /^<The value is not available here/;

describe('the variables of optimized code', () => {
  it('are the arguments at the first line, in whichever registers they came', async () => {
    const program = await debug(fixture, { ...release, breakAt: ['reals', 'point', 'crowded'] });
    assert.deepEqual(await program.locals(), { x: '1.5', y: '2.5', k: '3' });
    await program.continue();
    assert.deepEqual(await program.locals(), { point: 'Point { X = 3, Y = 4 }' });
    await program.continue();
    const crowded = { text: '"abc"', pair: '(1, 2)', mixed: '(5, 6.5)', last: '7', wait: '00:00:08' };
    assert.deepEqual(await program.locals(), crowded);
  });

  it('serve in conditions and logpoints', async () => {
    const program = await debug(fixture, {
      ...release,
      breakAt: [
        { marker: 'reals', logMessage: 'got {x} {y} {k}' },
        { marker: 'point', condition: 'point.X == 4' },
        { marker: 'crowded', condition: 'wait.Seconds == 8 && pair.Item2 == 2' },
      ],
    });
    assert.equal(program.marker, 'crowded');
    assert.ok(program.events('output').some(({ output }) => output.includes('got 1.5 2.5 3')));
  });

  it('can be assigned only in the first tier, where each has one home', async () => {
    const program = await debug(fixture, { ...release, breakAt: ['callee', 'first-tier'] });
    assert.equal((await program.locals(1)).weight, '0.5');
    await assert.rejects(
      program.evaluate('weight = 2', { frameIndex: 1, context: 'repl' }),
      /optimized code may keep it/,
    );
    await program.continueTo('first-tier');
    await program.evaluate('count = 9', { context: 'repl' });
    await program.runToEnd();
    assert.match(program.output.stdout, /sum 5\ncount 9\n$/);
  });

  it('are right in a loop that was replaced on the stack before the attach, and under native code', async () => {
    const compiled = await compile(fixture, { optimize: true });
    const { pid } = await runUndebugged(compiled.dll, ['loop']);
    const program = await attachTo(pid, compiled, 'loop');
    await program.nextStop();
    const next = Number(await program.valueOf('seen')) + 1;
    const { count, total, step } = await program.locals();
    assert.deepEqual([count, total, step], [next, 5 * next, 5].map(String));

    await program.setBreakpoints([]);
    for (let round = 0; round < 5; round++) {
      await program.resume();
      await program.pause();
      for (const [depth, { name }] of (await program.stack()).entries()) {
        if (!/Program\.(Rest|Loop)/.test(name)) continue;
        const seen = Number(await program.valueOf('seen', depth));
        const locals = await program.locals(depth);
        for (const [variable, factor] of Object.entries({ once: 1, thrice: 3, count: 1, total: 5 })) {
          if (!(variable in locals) || unavailable.test(locals[variable])) continue;
          // The pause may come between the loop's count and the call that makes it known.
          assert.ok([seen, seen + 1].includes(Number(locals[variable]) / factor), `${variable} is ${locals[variable]}`);
        }
      }
    }
  });
});
