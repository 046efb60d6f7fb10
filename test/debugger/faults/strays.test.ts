import assert from 'node:assert/strict';
import { debug } from '../../support';
import { Dice } from './walker';

describe('a variable that points at no object', () => {
  it('costs only its own row, whatever lies there', async () => {
    const program = await debug('faults/Strays', { breakAt: 'look', launch: { args: ['Pointers'] } });
    const { argument } = await program.locals();
    const { zeros, blankType, allOnes, after } = await program.locals(1);
    assert.equal(after, '1');
    for (const value of [argument, zeros, blankType, allOnes]) {
      assert.match(value, /^<.*(no valid object|cannot be read)/);
    }
    assert.equal(await program.runToEnd(), 0);
  });

  it('is not shown where a pause meets a step on its way into a handler', async () => {
    const program = await debug('faults/Strays', { exceptionFilters: ['all'], launch: { args: ['Catch'] } });
    const dice = new Dice(0);
    for (let round = 0; round < 200; round++) {
      const { threadId } = program;
      await program.client.request('stepIn', { threadId });
      // The pause is to come at a different moment each time, and timers are too coarse for that.
      for (const end = performance.now() + dice.below(1500) / 1000; performance.now() < end;);
      await program.pause(threadId);
      const frames = await program.stack();
      const { text, number } = await program.locals(frames.findIndex(({ name }) => name.startsWith('Strays.Catch')));
      assert.match(`${text} ${number}`, /^("kept" 7|<[^<]*just entering.*)$/);
      await program.continue();
    }
  });
});
