// SHARPSTEP_TEST_ROUNDS makes it longer.
import assert from 'node:assert/strict';
import { debug } from '../../support';
import { walk } from '../../support/walk';

const rounds = Number(process.env.SHARPSTEP_TEST_ROUNDS ?? 6);

describe('steps across awaits among busy calls of the same methods', () => {
  it('stay in their own call, round after round', async function () {
    this.timeout(this.timeout() + rounds * 1000);
    const launch = { args: [String(rounds)] };
    const program = await debug('stepping/Busy', { breakAt: 'yield', when: 'id == 7', launch });
    await program.setBreakpoints([]);
    for (let round = 0; round < rounds; round++) {
      const call = round % 2 ? 'in>double over>double-yield out>call' : '';
      await walk(program, `over>call ${call} over>delay over>last`.replace(/ +/g, ' '), async () =>
        assert.equal(await program.valueOf('id * 1000 + round'), String(7000 + round)),
      );
      assert.equal(await program.valueOf('twice'), '14');
      do await program.stepOver();
      while (program.marker !== 'yield');
    }
    assert.equal(await program.runToEnd(), 0);
  });
});
