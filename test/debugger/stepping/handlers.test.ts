import assert from 'node:assert/strict';
import { debug } from '../../support';
import { walk } from '../../support/walk';

describe('a step past the end of a finally or catch block', () => {
  it('arrives while other threads throw', async () => {
    const program = await debug('stepping/Throwers', { breakAt: 'finally' });
    for (let round = 0; round < 8; round++) {
      const step = round % 2 ? 'over' : 'in';
      if (round > 0) await program.continue();
      const route = ['finally-end', 'catch', 'catch-open', 'catch-end', 'round-end'];
      await walk(program, route.map((marker) => `${step}>${marker}`).join(' '));
    }
    assert.equal(await program.runToEnd(), 0);
  });
});
