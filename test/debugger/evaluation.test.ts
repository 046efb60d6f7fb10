import assert from 'node:assert/strict';
import { debug } from '../support';

/** In the order in which the fixture prints their values. Only the last two need the compiler. */
const texts = [
  'tags.ElementAt(1)',
  'prices["tea"]',
  'shelves.Count(each => each.Items > limit)',
  'shelves.Last().Items',
];

describe('one text', () => {
  it("has the program's own value in a watch, the console, a log message, a condition and an assignment", async () => {
    const program = await debug('breakpoints/Everywhere', {
      breakAt: ['ready', { marker: 'ready', logMessage: `> ${texts.map((text) => `{${text}}`).join(' ')}` }],
    });
    const logged = /^> (.*)$/m.exec(program.output.console)?.[1];
    await program.stepOver();
    const expected = program.output.stdout.trim().split(' ');
    assert.equal(logged, expected.join(' '));

    const frameId = program.topFrame.id;
    for (const [index, text] of texts.entries()) {
      for (const context of ['watch', 'repl']) {
        assert.equal((await program.evaluate(text, { context })).result, expected[index], `${text} in ${context}`);
      }
      const { value } = await program.client.request('setExpression', { expression: 'copy', value: text, frameId });
      assert.equal(value, expected[index], `${text} as a new value`);
    }

    // A destination that only the compiler can find.
    await program.client.request('setExpression', { expression: 'shelves.Last().Items', value: '11', frameId });
    // A lambda from the console sees the variable as it is at the hit, in a condition as in a watch.
    await program.evaluate('Func<int> twice = () => 2 * limit;', { context: 'repl' });
    const holds = texts.slice(0, 2).map((text, index) => `${text} == ${expected[index]}`);
    await program.setBreakpoints({ marker: 'again', condition: [...holds, 'twice() == 2'].join(' && ') });
    await program.continue();
    assert.deepEqual([program.marker, program.stopped.description], ['again', undefined]);
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.output.stdout.split('\n')[1], '4 11');
  });
});
